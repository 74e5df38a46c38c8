-- What a plan last said of a card, so that importing it again changes only what the plan has changed.
CREATE TABLE card_sources (
    card TEXT PRIMARY KEY REFERENCES cards ON DELETE CASCADE,
    path TEXT NOT NULL,
    planned JSON TEXT NOT NULL
);
