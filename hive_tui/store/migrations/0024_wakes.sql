-- `hops`: how many lings have woken each other in a row to bring this about.
ALTER TABLE messages ADD COLUMN hops INTEGER;
ALTER TABLE tasks ADD COLUMN hops INTEGER NOT NULL DEFAULT 0;

CREATE TABLE wakes (
    id TEXT PRIMARY KEY,
    hops INTEGER NOT NULL,
    ask_id TEXT
);
