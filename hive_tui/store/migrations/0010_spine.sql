CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    root TEXT NOT NULL UNIQUE
);

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    project TEXT,
    kind TEXT NOT NULL,
    agent_id TEXT,
    data JSON TEXT NOT NULL
);
CREATE INDEX events_by_kind ON events (project, kind);
CREATE INDEX events_by_agent ON events (agent_id, kind);

CREATE TABLE replies (
    key TEXT NOT NULL UNIQUE,
    at REAL NOT NULL,
    value TEXT NOT NULL
);

CREATE TABLE lings (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects,
    name TEXT NOT NULL,
    agent TEXT NOT NULL,
    host TEXT NOT NULL,
    cwd TEXT NOT NULL,
    model TEXT,
    tools JSON TEXT NOT NULL,
    parent_id TEXT,
    depth INTEGER NOT NULL,
    created REAL NOT NULL,
    token TEXT UNIQUE,
    life TEXT NOT NULL DEFAULT 'launching',
    turn TEXT NOT NULL DEFAULT 'starting',
    dialog TEXT,
    hold TEXT,
    killed FLAG INTEGER NOT NULL DEFAULT 0,
    state TEXT NOT NULL DEFAULT 'starting',
    reason TEXT,
    attention TEXT,
    exit_code INTEGER,
    pane TEXT,
    pid INTEGER,
    pid_started REAL,
    launched REAL,
    session_id TEXT,
    transcript TEXT,
    branch TEXT,
    task TEXT,
    queued INTEGER NOT NULL DEFAULT 0,
    tokens INTEGER,
    cost_usd REAL,
    removed FLAG INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX lings_by_name ON lings (project, name) WHERE NOT removed;
CREATE INDEX lings_by_life ON lings (life);

-- Apart from `lings`, which every call reads, because these are large.
CREATE TABLE ling_files (
    id TEXT PRIMARY KEY REFERENCES lings ON DELETE CASCADE,
    recipe JSON TEXT NOT NULL,
    last_screen TEXT NOT NULL DEFAULT ''
);

CREATE TABLE tasks (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    agent_id TEXT NOT NULL REFERENCES lings ON DELETE CASCADE,
    kind TEXT NOT NULL,
    sender TEXT NOT NULL,
    files JSON TEXT NOT NULL,
    created REAL NOT NULL,
    deadline REAL,
    status TEXT NOT NULL DEFAULT 'queued',
    delivery TEXT NOT NULL DEFAULT 'waiting',
    attempt INTEGER NOT NULL DEFAULT 1,
    sent REAL,
    note TEXT,
    result TEXT,
    prompt TEXT NOT NULL
);
CREATE INDEX tasks_by_agent ON tasks (agent_id, status);

CREATE TABLE asks (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    agent_name TEXT NOT NULL,
    kind TEXT NOT NULL,
    created REAL NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending',
    request TEXT,
    rule TEXT,
    closed REAL,
    closed_by TEXT,
    decision TEXT,
    message TEXT,
    options JSON TEXT NOT NULL,
    question TEXT NOT NULL,
    detail TEXT
);
CREATE INDEX asks_by_status ON asks (status, agent_id);

CREATE TABLE allowed_rules (
    agent_id TEXT NOT NULL,
    rule TEXT NOT NULL,
    PRIMARY KEY (agent_id, rule)
) WITHOUT ROWID;

CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    recipient TEXT NOT NULL,
    sender TEXT NOT NULL,
    sender_id TEXT NOT NULL,
    ask_id TEXT,
    created REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'unread',
    offered_to TEXT,
    text TEXT NOT NULL
);
CREATE INDEX messages_open ON messages (recipient) WHERE state != 'read';
