-- +goose Up

-- 1 once the task has been queued again after running to its end.
ALTER TABLE tasks ADD COLUMN reopened INTEGER NOT NULL DEFAULT 0;
-- eval.Kept: what the task already held when it was last continued.
ALTER TABLE tasks ADD COLUMN kept TEXT;

-- When the task began to make its outputs. A re-score has the time of the task that made them.
ALTER TABLE tasks ADD COLUMN outputs_at INTEGER;
WITH RECURSIVE origins (task_id, origin_id) AS (
    SELECT id, id FROM tasks WHERE started_at IS NOT NULL
    UNION ALL
    SELECT task_id, source_id FROM origins JOIN tasks ON id = origin_id WHERE source_id IS NOT NULL
)
-- Where that task has been deleted, the nearest one before it stands in, or else the oldest of all.
UPDATE tasks SET outputs_at = ifnull(
    (SELECT started_at FROM tasks AS origin
        WHERE origin.id <= (SELECT min(origin_id) FROM origins WHERE task_id = tasks.id)
            AND origin.started_at IS NOT NULL AND origin.source_id IS NULL
        ORDER BY origin.id DESC LIMIT 1),
    (SELECT min(created_at) FROM tasks))
WHERE started_at IS NOT NULL;

-- When a key or a secret header last changed. A task holds no key, so only this tells it of a new one.
ALTER TABLE models ADD COLUMN secrets_at INTEGER;
ALTER TABLE applications ADD COLUMN secrets_at INTEGER;

-- +goose StatementBegin
CREATE TRIGGER models_secrets_at AFTER UPDATE OF secrets ON models WHEN old.secrets IS NOT new.secrets
BEGIN
    UPDATE models SET secrets_at = CAST(round(unixepoch('subsec') * 1000) AS INTEGER) WHERE id = new.id;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER applications_secrets_at AFTER UPDATE OF secrets ON applications WHEN old.secrets IS NOT new.secrets
BEGIN
    UPDATE applications SET secrets_at = CAST(round(unixepoch('subsec') * 1000) AS INTEGER) WHERE id = new.id;
END;
-- +goose StatementEnd
