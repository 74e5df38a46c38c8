CREATE TABLE hosts (
    id TEXT PRIMARY KEY,
    target TEXT NOT NULL,
    slots INTEGER NOT NULL,
    facts JSON TEXT NOT NULL
);

ALTER TABLE lings ADD COLUMN unreachable TEXT;
