-- +goose Up
CREATE TABLE sets (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    -- Only a ready set is seen. A deleted one keeps its rows while a task uses them.
    state        TEXT NOT NULL CHECK (state IN ('importing', 'ready', 'deleted')),
    name         TEXT NOT NULL,
    hash         TEXT NOT NULL,
    details      TEXT NOT NULL -- eval.Set
) STRICT;
CREATE UNIQUE INDEX sets_name ON sets (workspace_id, name) WHERE state = 'ready';
CREATE UNIQUE INDEX sets_hash ON sets (workspace_id, hash) WHERE state = 'ready';

-- The big tables have computed keys, so that each needs no second index and an owner's records are one range.

-- id = set id * 1,000,000 + the row's index in the set
CREATE TABLE rows (
    id     INTEGER PRIMARY KEY,
    number INTEGER NOT NULL, -- in the user's file
    cells  TEXT NOT NULL     -- a JSON array; trailing blank cells may be missing
) STRICT;

-- The file as uploaded. id = set id * 1,000,000 + the piece's index
CREATE TABLE file_pieces (
    id   INTEGER PRIMARY KEY,
    data BLOB NOT NULL
) STRICT;
