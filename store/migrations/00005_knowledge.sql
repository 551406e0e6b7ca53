-- +goose Up

-- A version is a fixed list of passages. Each has its own FTS5 table, passage_index_<id>, made when it is pinned.
CREATE TABLE knowledge_versions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER REFERENCES workspaces ON DELETE SET NULL,
    hash         BLOB NOT NULL,              -- of its documents
    ready        INTEGER NOT NULL DEFAULT 0, -- 0 while it is being indexed or purged
    passages     INTEGER NOT NULL,
    pinned_at    INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX knowledge_versions_hash ON knowledge_versions (workspace_id, hash) WHERE ready;

CREATE TABLE knowledge_bases (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id     INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name             TEXT NOT NULL,
    embedding_model  TEXT NOT NULL,
    revision         INTEGER NOT NULL DEFAULT 0, -- rises with each change to its documents
    -- The version last pinned, and the revision that it shows. Holding it keeps its embeddings for the next.
    version_id       INTEGER REFERENCES knowledge_versions,
    version_revision INTEGER,
    UNIQUE (workspace_id, name)
) STRICT;

CREATE TABLE documents (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    base_id    INTEGER NOT NULL, -- no foreign key: a deleted base's documents are purged in small steps
    name       TEXT NOT NULL,
    size       INTEGER NOT NULL,
    passages   INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    text       TEXT NOT NULL,
    UNIQUE (base_id, name)
) STRICT;
CREATE INDEX documents_totals ON documents (base_id, size, passages);

-- id = version id * 1,000,000 + the passage's position
CREATE TABLE passages (
    id       INTEGER PRIMARY KEY,
    hash     BLOB NOT NULL, -- of text
    document TEXT NOT NULL,
    text     TEXT NOT NULL
) STRICT;

-- Shared by all of a workspace's versions that have a passage with this text.
CREATE TABLE embeddings (
    id           INTEGER PRIMARY KEY,
    workspace_id INTEGER NOT NULL,
    model        TEXT NOT NULL, -- the endpoint and its name for the model
    hash         BLOB NOT NULL,
    vector       BLOB NOT NULL, -- little-endian float32
    UNIQUE (workspace_id, model, hash)
) STRICT;

CREATE TABLE task_knowledge (
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    version_id INTEGER NOT NULL REFERENCES knowledge_versions,
    PRIMARY KEY (task_id, version_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX task_knowledge_version ON task_knowledge (version_id);
