-- `scope` is 'global' or a project's id. The content comes last, so that scans need not read it.
CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    scope TEXT NOT NULL,
    type TEXT NOT NULL,
    state TEXT NOT NULL,
    duration TEXT NOT NULL,
    pinned FLAG INTEGER NOT NULL,
    created REAL NOT NULL,
    updated REAL NOT NULL,
    expires REAL,
    weight REAL NOT NULL,
    earned INTEGER NOT NULL,
    author TEXT NOT NULL,
    author_id TEXT NOT NULL,
    author_role TEXT NOT NULL,
    digest TEXT NOT NULL,
    title TEXT NOT NULL,
    tags JSON TEXT NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX entries_by_age ON entries (scope, state, created, type);
CREATE INDEX entries_by_digest ON entries (digest);
CREATE INDEX entries_by_expiry ON entries (expires) WHERE state = 'live';
CREATE INDEX entries_by_weight ON entries (weight) WHERE weight >= 5;

CREATE TABLE entry_tags (
    entry_id TEXT NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
    tag TEXT NOT NULL,
    PRIMARY KEY (entry_id, tag)
) WITHOUT ROWID;
CREATE INDEX entry_tags_by_tag ON entry_tags (tag);

CREATE TABLE entries_given (
    entry_id TEXT NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
    agent_id TEXT NOT NULL,
    PRIMARY KEY (entry_id, agent_id)
) WITHOUT ROWID;
CREATE INDEX entries_given_by_agent ON entries_given (agent_id);

CREATE TABLE edges (
    id TEXT PRIMARY KEY,
    source TEXT NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
    target TEXT NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
    relation TEXT NOT NULL,
    confidence REAL NOT NULL,
    author TEXT NOT NULL,
    created REAL NOT NULL,
    UNIQUE (source, target, relation)
);
CREATE INDEX edges_by_target ON edges (target);

-- `owner` is empty for a project's shared notes.
CREATE TABLE notes (
    project TEXT NOT NULL,
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    author TEXT NOT NULL,
    updated REAL NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (project, owner, name)
);

-- Outlives its entry, so that a seed which was cleaned up does not come back by itself.
CREATE TABLE seeds (
    origin TEXT NOT NULL,
    name TEXT NOT NULL,
    scope TEXT NOT NULL,
    digest TEXT NOT NULL,
    entry_id TEXT NOT NULL,
    PRIMARY KEY (origin, name, scope)
) WITHOUT ROWID;

CREATE TABLE search_collections (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);

CREATE TABLE search_texts (
    id INTEGER PRIMARY KEY,
    collection INTEGER NOT NULL,
    key TEXT NOT NULL,
    digest TEXT NOT NULL,
    UNIQUE (collection, key)
);

CREATE TABLE search_labels (
    text INTEGER NOT NULL REFERENCES search_texts ON DELETE CASCADE,
    label TEXT NOT NULL,
    PRIMARY KEY (text, label)
) WITHOUT ROWID;
CREATE INDEX search_labels_by_label ON search_labels (label);

-- A passage's id starts with its collection's, and is its row in search_words too.
CREATE TABLE search_passages (
    id INTEGER PRIMARY KEY,
    text INTEGER NOT NULL REFERENCES search_texts ON DELETE CASCADE,
    digest TEXT NOT NULL
);
CREATE INDEX search_passages_by_text ON search_passages (text);
CREATE INDEX search_passages_by_digest ON search_passages (digest);

CREATE VIRTUAL TABLE search_words USING fts5 (
    title, body, hidden, tokenize = 'porter unicode61 remove_diacritics 2'
);

-- Digests whose vector is to be added, or dropped if no passage has them any more.
CREATE TABLE search_backlog (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER NOT NULL,
    digest TEXT NOT NULL,
    UNIQUE (collection, digest)
);
CREATE INDEX search_backlog_by_age ON search_backlog (collection);

CREATE TABLE search_index (
    id INTEGER PRIMARY KEY,
    store_id TEXT NOT NULL,
    settled TEXT,
    settings TEXT NOT NULL DEFAULT '',
    embedder TEXT,
    location TEXT
);
INSERT INTO search_index (id, store_id) VALUES (1, lower(hex(randomblob(6))));
