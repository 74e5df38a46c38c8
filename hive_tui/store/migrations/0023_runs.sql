CREATE TABLE runs (
    project TEXT PRIMARY KEY REFERENCES projects,
    state TEXT NOT NULL,
    max_slots INTEGER NOT NULL,
    reason TEXT,
    ask_id TEXT,
    starter TEXT NOT NULL,
    directory TEXT NOT NULL,
    outfit JSON TEXT NOT NULL
);

-- The lings that runs have started and have yet to clear away.
CREATE TABLE run_lings (
    id TEXT PRIMARY KEY,
    finished FLAG INTEGER NOT NULL DEFAULT 0
);
