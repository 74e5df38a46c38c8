ALTER TABLE asks ADD COLUMN told INTEGER NOT NULL DEFAULT 0;

-- Why a ling needs the human, other than by an ask, for as long as it does.
CREATE TABLE troubles (
    agent_id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    told INTEGER NOT NULL
);
