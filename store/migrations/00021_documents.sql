-- +goose Up

ALTER TABLE passages ADD COLUMN heading TEXT NOT NULL DEFAULT '';
ALTER TABLE passages ADD COLUMN page INTEGER NOT NULL DEFAULT 0; -- from 1, or 0 in a document without pages
-- An older version gets its headings when it is next pinned, since only its documents tell them.
ALTER TABLE knowledge_versions ADD COLUMN has_headings INTEGER NOT NULL DEFAULT 0;

-- The files of a knowledge base's latest uploads, which are read in the background.
CREATE TABLE document_files (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    base_id  INTEGER NOT NULL REFERENCES knowledge_bases ON DELETE CASCADE,
    user_id  INTEGER NOT NULL,
    name     TEXT NOT NULL,
    upload   TEXT NOT NULL,    -- the file on disk that holds its bytes, from start and of that size
    start    INTEGER NOT NULL,
    size     INTEGER NOT NULL,
    entry    INTEGER NOT NULL, -- if those bytes are a zip, its position there from 1; else 0
    replaces INTEGER NOT NULL, -- whether it may replace a document of its name
    status   TEXT NOT NULL CHECK (status IN ('waiting', 'added', 'refused', 'skipped')),
    problem  TEXT
) STRICT;
CREATE INDEX document_files_status ON document_files (base_id, status);
CREATE TRIGGER document_files_deleted AFTER DELETE ON document_files BEGIN UPDATE unscrubbed SET count = count + 1; END;
