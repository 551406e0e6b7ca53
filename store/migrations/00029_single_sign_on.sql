-- +goose Up
-- The viewer role. SQLite cannot alter a CHECK, so the table is made again. Dropping it deletes the tokens too.
CREATE TABLE kept_members AS SELECT * FROM members;
CREATE TABLE kept_tokens AS SELECT * FROM tokens;
DROP TABLE members;
CREATE TABLE members (
    user_id      INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    role         TEXT NOT NULL CHECK (role IN ('viewer', 'annotator', 'analyst', 'admin')),
    PRIMARY KEY (user_id, workspace_id)
) STRICT, WITHOUT ROWID;
INSERT INTO members SELECT * FROM kept_members;
INSERT INTO tokens SELECT * FROM kept_tokens;
DROP TABLE kept_members;
DROP TABLE kept_tokens;

-- Who a person is at an OpenID Connect provider. An account that has only this has an empty password_hash.
CREATE TABLE identities (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    issuer  TEXT NOT NULL,
    subject TEXT NOT NULL,
    -- The address or name that the provider gave last. It is only shown, never matched.
    label   TEXT NOT NULL,
    UNIQUE (issuer, subject)
) STRICT;

-- An email domain or a group whose people join a workspace when they sign in through the provider.
CREATE TABLE admissions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    kind         TEXT NOT NULL,
    value        TEXT NOT NULL,
    role         TEXT NOT NULL,
    UNIQUE (workspace_id, kind, value)
) STRICT;

-- Whom an admin has removed from a workspace. No admission brings them back.
CREATE TABLE removals (
    user_id      INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    PRIMARY KEY (user_id, workspace_id)
) STRICT, WITHOUT ROWID;
INSERT INTO removals SELECT id, removed_from FROM users WHERE removed_from IS NOT NULL;

-- One-time links that the command prints, which sign a person in. Only the SHA-256 of the code is kept.
CREATE TABLE sign_in_links (
    user_id    INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    hash       BLOB NOT NULL UNIQUE,
    expires_at INTEGER NOT NULL
) STRICT;
