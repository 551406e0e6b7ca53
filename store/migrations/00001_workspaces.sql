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

CREATE TABLE members (
    user_id      INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    role         TEXT NOT NULL CHECK (role IN ('annotator', 'analyst', 'admin')),
    PRIMARY KEY (user_id, workspace_id)
) STRICT, WITHOUT ROWID;

-- The next three hold only the SHA-256 of each credential.

CREATE TABLE sign_ins (
    hash       BLOB PRIMARY KEY,
    user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A token goes with the membership that it acts for.
CREATE TABLE tokens (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    hash         BLOB NOT NULL UNIQUE,
    user_id      INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    name         TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    used_at      INTEGER,
    UNIQUE (user_id, workspace_id, name),
    FOREIGN KEY (user_id, workspace_id) REFERENCES members ON DELETE CASCADE
) STRICT;

-- One-time links: an invitation has a workspace and a role, a password reset has a user.
CREATE TABLE links (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    hash         BLOB NOT NULL UNIQUE,
    issuer_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    workspace_id INTEGER REFERENCES workspaces ON DELETE CASCADE,
    role         TEXT,
    note         TEXT NOT NULL DEFAULT '',
    user_id      INTEGER REFERENCES users ON DELETE CASCADE,
    expires_at   INTEGER NOT NULL
) STRICT;
