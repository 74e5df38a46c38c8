CREATE TABLE dialogues (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects,
    opener TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'active',
    reason TEXT,
    ask_id TEXT,
    -- Proposals since it began, or since the human last let it go on.
    proposals INTEGER NOT NULL DEFAULT 0,
    turn_count INTEGER NOT NULL DEFAULT 0,
    decided_by TEXT,
    created REAL NOT NULL,
    updated REAL NOT NULL,
    participants JSON TEXT NOT NULL,
    topic TEXT NOT NULL,
    proposal TEXT,
    outcome TEXT
);
CREATE INDEX dialogues_by_status ON dialogues (status);

CREATE TABLE dialogue_turns (
    dialogue_id TEXT NOT NULL REFERENCES dialogues,
    number INTEGER NOT NULL,
    agent_id TEXT NOT NULL,
    name TEXT NOT NULL,
    signal TEXT NOT NULL,
    at REAL NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (dialogue_id, number)
);

-- The dialogue in which the message tells of a proposal that replaced another.
ALTER TABLE messages ADD COLUMN supersedes TEXT;
