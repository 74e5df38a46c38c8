ALTER TABLE lings ADD COLUMN worktree TEXT;
ALTER TABLE lings ADD COLUMN context_fill REAL;

CREATE TABLE worktrees (
    id TEXT PRIMARY KEY REFERENCES lings ON DELETE CASCADE,
    project TEXT NOT NULL,
    path TEXT NOT NULL,
    source TEXT NOT NULL,
    base TEXT NOT NULL,
    target TEXT,
    branch TEXT,
    first_port INTEGER NOT NULL,
    last_port INTEGER NOT NULL,
    setup TEXT,
    stage TEXT NOT NULL DEFAULT 'planned',
    last_tip TEXT
);

-- Where in a repository each ling began, with or without a worktree of its own.
CREATE TABLE origins (
    id TEXT PRIMARY KEY REFERENCES lings ON DELETE CASCADE,
    top TEXT NOT NULL,
    head_file TEXT NOT NULL,
    start TEXT
);

CREATE TABLE merges (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    agent_id TEXT NOT NULL REFERENCES lings ON DELETE CASCADE,
    strategy TEXT NOT NULL,
    target TEXT NOT NULL,
    work TEXT NOT NULL,
    result TEXT NOT NULL,
    landed FLAG INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX merges_by_agent ON merges (agent_id);
