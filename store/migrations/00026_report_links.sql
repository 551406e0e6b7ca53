-- +goose Up

-- A read-only link to one task's report. Only the hash of its code is kept.
CREATE TABLE report_links (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    hash         BLOB NOT NULL UNIQUE,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    task_id      INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    issuer_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    note         TEXT NOT NULL,
    shown        TEXT NOT NULL, -- eval.Shown
    created_at   INTEGER NOT NULL,
    expires_at   INTEGER NOT NULL
) STRICT;
CREATE INDEX report_links_task ON report_links (task_id);
