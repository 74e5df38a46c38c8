CREATE TABLE claims (
    task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    agent_id TEXT NOT NULL,
    path TEXT NOT NULL,
    file TEXT NOT NULL,
    PRIMARY KEY (task_id, path)
);
CREATE INDEX tasks_with_files ON tasks (number) WHERE status = 'queued' AND files != '[]';
