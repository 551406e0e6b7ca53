-- Times are Unix milliseconds. Tables that others refer to use AUTOINCREMENT, so that an id is never reused.

-- +goose Up
CREATE TABLE workspaces (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    name    TEXT NOT NULL,
    -- A deleted workspace stays until its tasks and sets have been purged.
    deleted INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX workspaces_name ON workspaces (name COLLATE NOCASE) WHERE NOT deleted;

INSERT INTO workspaces (id, name) VALUES (1, 'Default');

CREATE TABLE users (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    name          TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL,
    disabled      INTEGER NOT NULL DEFAULT 0,
    created_at    INTEGER NOT NULL
) STRICT;
