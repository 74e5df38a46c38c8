CREATE TABLE boards (
    id TEXT PRIMARY KEY REFERENCES projects,
    last_number INTEGER NOT NULL
);

CREATE TABLE cards (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects,
    number INTEGER NOT NULL,
    title TEXT NOT NULL,
    priority TEXT NOT NULL DEFAULT 'medium',
    status TEXT NOT NULL DEFAULT 'todo',
    files JSON TEXT NOT NULL DEFAULT '[]',
    assignee TEXT,
    assignee_name TEXT,
    failure TEXT,
    author TEXT NOT NULL,
    created REAL NOT NULL,
    updated REAL NOT NULL,
    result TEXT,
    description TEXT NOT NULL DEFAULT '',
    UNIQUE (project, number)
);
CREATE INDEX cards_by_status ON cards (project, status);
CREATE INDEX cards_by_assignee ON cards (assignee);

CREATE TABLE card_needs (
    card TEXT NOT NULL REFERENCES cards ON DELETE CASCADE,
    needs TEXT NOT NULL REFERENCES cards ON DELETE CASCADE,
    PRIMARY KEY (card, needs)
);
CREATE INDEX card_needs_by_needs ON card_needs (needs);
