-- +goose Up

-- A job that writes test questions from documents: eval.Writing.
CREATE TABLE writings (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    base_id      INTEGER REFERENCES knowledge_bases ON DELETE CASCADE, -- NULL where the command read a folder
    version_id   INTEGER NOT NULL, -- of that folder's documents, or 0
    request      TEXT NOT NULL,    -- eval.WritingRequest
    writer       TEXT NOT NULL,    -- eval.Model
    status       TEXT NOT NULL,
    cause        TEXT NOT NULL DEFAULT '',
    usage        TEXT NOT NULL DEFAULT '{}', -- eval.Usage
    set_id       INTEGER NOT NULL DEFAULT 0,
    created_at   INTEGER NOT NULL
) STRICT;
CREATE INDEX writings_base ON writings (base_id);

CREATE TABLE written_questions (
    writing_id INTEGER NOT NULL REFERENCES writings ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    state      TEXT NOT NULL,
    rejection  TEXT NOT NULL, -- text.Message
    details    TEXT NOT NULL, -- eval.WrittenQuestion
    PRIMARY KEY (writing_id, number)
) STRICT;
CREATE TRIGGER writings_deleted AFTER DELETE ON writings BEGIN UPDATE unscrubbed SET count = count + 1; END;
