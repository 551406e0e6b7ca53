-- +goose Up
CREATE TABLE models (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         TEXT NOT NULL,
    config       TEXT NOT NULL, -- eval.Model
    secrets      BLOB,          -- encrypted, and bound to the origin in config
    UNIQUE (workspace_id, name)
) STRICT;

CREATE TABLE applications (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         TEXT NOT NULL,
    config       TEXT NOT NULL, -- eval.App
    secrets      BLOB,
    UNIQUE (workspace_id, name)
) STRICT;

CREATE TABLE judge_templates (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         TEXT NOT NULL,
    config       TEXT NOT NULL, -- eval.JudgeTemplate
    UNIQUE (workspace_id, name)
) STRICT;
