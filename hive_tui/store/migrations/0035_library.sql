-- Texts from a repository that the human has allowed to run.
CREATE TABLE approvals (
    project TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (project, digest)
) WITHOUT ROWID;

-- Where each caller's next wrap begins: after this event, and after this commit.
CREATE TABLE sessions (
    project TEXT NOT NULL,
    caller TEXT NOT NULL,
    event INTEGER NOT NULL,
    head TEXT,
    wrap_due FLAG INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (project, caller)
) WITHOUT ROWID;

-- Every spawn reads the first few conventions and decisions in this order.
CREATE INDEX entries_for_catchup ON entries (scope, state, type, pinned, created);

-- What each ling's agent last said of its context window, in tokens.
CREATE TABLE contexts (
    agent_id TEXT PRIMARY KEY REFERENCES lings ON DELETE CASCADE,
    used INTEGER,
    size INTEGER
) WITHOUT ROWID;
