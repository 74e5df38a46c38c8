-- Each ends in the order of a listing, `created` and then the row's number, so that a page stops at its limit.
DROP INDEX entries_by_age;
CREATE INDEX entries_by_age ON entries (scope, state, created);
CREATE INDEX entries_by_type ON entries (scope, state, type, created);

-- A listing's total, without reading what it counts.
-- No row stays at zero, since a relink takes any row of a project for something that it would lose.
CREATE TABLE entry_counts (
    scope TEXT NOT NULL,
    state TEXT NOT NULL,
    type TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (scope, state, type)
) WITHOUT ROWID;
INSERT INTO entry_counts SELECT scope, state, type, count(*) FROM entries GROUP BY 1, 2, 3;

CREATE TRIGGER entry_counted AFTER INSERT ON entries BEGIN
    INSERT INTO entry_counts VALUES (new.scope, new.state, new.type, 1)
        ON CONFLICT (scope, state, type) DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER entry_uncounted AFTER DELETE ON entries BEGIN
    UPDATE entry_counts SET count = count - 1 WHERE (scope, state, type) = (old.scope, old.state, old.type);
END;
CREATE TRIGGER entry_recounted AFTER UPDATE OF scope, state, type ON entries BEGIN
    INSERT INTO entry_counts VALUES (new.scope, new.state, new.type, 1)
        ON CONFLICT (scope, state, type) DO UPDATE SET count = count + 1;
    UPDATE entry_counts SET count = count - 1 WHERE (scope, state, type) = (old.scope, old.state, old.type);
END;
CREATE TRIGGER entry_count_spent AFTER UPDATE ON entry_counts WHEN new.count = 0 BEGIN
    DELETE FROM entry_counts WHERE (scope, state, type) = (new.scope, new.state, new.type);
END;
