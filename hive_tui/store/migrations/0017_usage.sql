-- The latest reading of each running total that an agent keeps.
CREATE TABLE meters (
    agent_id TEXT NOT NULL REFERENCES lings ON DELETE CASCADE,
    key TEXT NOT NULL,
    launched REAL,
    tokens INTEGER,
    cost_usd REAL,
    PRIMARY KEY (agent_id, key)
) WITHOUT ROWID;

CREATE TABLE usage_logs (
    agent_id TEXT NOT NULL REFERENCES lings ON DELETE CASCADE,
    path TEXT NOT NULL,
    read_to INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (agent_id, path)
) WITHOUT ROWID;

CREATE TABLE spending (
    project TEXT NOT NULL,
    day TEXT NOT NULL,
    tokens INTEGER,
    cost_usd REAL,
    renewed_at_tokens INTEGER NOT NULL DEFAULT 0,
    renewed_at_usd REAL NOT NULL DEFAULT 0,
    unlimited FLAG INTEGER NOT NULL DEFAULT 0,
    asked FLAG INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (project, day)
) WITHOUT ROWID;
