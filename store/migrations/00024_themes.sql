-- +goose Up

-- A model's reading of one variant's failures: eval.ThemeSearch.
CREATE TABLE theme_searches (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    variant INTEGER NOT NULL,
    model   TEXT NOT NULL, -- eval.Model
    cap     TEXT NOT NULL, -- eval.Cap
    starts  INTEGER NOT NULL DEFAULT 1,
    usage   TEXT NOT NULL DEFAULT '{}', -- eval.Usage
    status  TEXT NOT NULL,
    cause   TEXT NOT NULL DEFAULT '',
    themes  TEXT, -- eval.Themes, once they have been named
    UNIQUE (task_id, variant)
) STRICT;

-- The failures that a search is to read: eval.ThemedRow. One with no theme and no error is work left.
CREATE TABLE themed_rows (
    search_id INTEGER NOT NULL REFERENCES theme_searches ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    repeat    INTEGER NOT NULL,
    given     INTEGER NOT NULL DEFAULT 0, -- the model's eval.ThemeNumber
    corrected INTEGER NOT NULL DEFAULT 0, -- a person's
    error     TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (search_id, position)
) STRICT, WITHOUT ROWID;
