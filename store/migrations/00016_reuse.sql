-- +goose Up
-- The edition of Assay's own scoring code and prompts that the task started under. A verdict is reused only within
-- one edition, so that scoring an older task again gives today's scores.
ALTER TABLE tasks ADD COLUMN scoring_edition INTEGER NOT NULL DEFAULT 0;

-- The earlier tasks that a task takes results from, and how many it has taken. It outlasts those tasks.
CREATE TABLE reuses (
    task_id      INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    origin       INTEGER NOT NULL, -- eval.ReuseOrigin
    earlier_id   INTEGER NOT NULL,
    earlier_name TEXT NOT NULL,
    outputs_at   INTEGER,          -- that of the earlier task
    outputs      INTEGER NOT NULL DEFAULT 0,
    verdicts     INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (task_id, origin)
) STRICT, WITHOUT ROWID;

-- A re-score whose copying was cut short goes on from where it was.
INSERT INTO reuses (task_id, origin, earlier_id, earlier_name, outputs_at, outputs)
SELECT task.id, 0, source.id, source.name, source.outputs_at,
    (SELECT count(*) FROM outputs WHERE id >= task.id * 10000000 AND id < (task.id + 1) * 10000000 AND error = '')
FROM tasks AS task JOIN tasks AS source ON source.id = task.source_id WHERE task.copying;

-- A task's outputs are as old as the oldest of them, so that a trend never shows reused ones as new.
CREATE TRIGGER first_output_reused AFTER UPDATE OF outputs ON reuses WHEN old.outputs = 0 AND new.outputs > 0 BEGIN
    UPDATE tasks SET outputs_at = ifnull(new.outputs_at, outputs_at) WHERE id = new.task_id;
END;

-- Earlier results that a task will take over if a request that is not known yet turns out to be the same.
CREATE TABLE offers (
    id     INTEGER PRIMARY KEY, -- as a result's, with the eval.ReuseOrigin in place of the variant
    offers TEXT NOT NULL        -- []eval.Offer
) STRICT;
