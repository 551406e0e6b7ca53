-- +goose Up
-- No row and no result moves: what has been stored is version 0 of its set, and repeat 0 of its task.

-- A version's own rows have the ids version * 10^14 + set id * 1,000,000 + an index. It takes the rest from
-- earlier versions.
CREATE TABLE set_versions (
    set_id  INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    version INTEGER NOT NULL,
    user_id INTEGER REFERENCES users ON DELETE SET NULL, -- who saved it, if that is known
    details TEXT NOT NULL, -- eval.Set
    row_ids TEXT NOT NULL, -- its rows in order: a JSON array of ranges, each a first id and the id after the last
    PRIMARY KEY (set_id, version)
) STRICT;
INSERT INTO set_versions (set_id, version, details, row_ids)
SELECT id, 0, details, json_array(json_array(id * 1000000, id * 1000000 + (details ->> 'rows')))
FROM sets WHERE details ->> 'rows' IS NOT NULL;
ALTER TABLE sets DROP COLUMN details;
ALTER TABLE sets ADD COLUMN newest_version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE task_sets ADD COLUMN version INTEGER NOT NULL DEFAULT 0;

-- The input and the cluster of each of a task's rows. They depend on the task's roles and scorers, so they are not
-- kept with the rows. A task gains its record when they are first needed.
CREATE TABLE row_keys (
    task_id INTEGER PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    keys    BLOB NOT NULL -- an eval.RowKey for each position, little-endian
) STRICT;

-- In outputs, verdicts, measures and held_replies, the id of a result gains its repeat * 10^17.
ALTER TABLE outputs ADD COLUMN tool_calls TEXT; -- []eval.ToolCall
ALTER TABLE outputs ADD COLUMN sources TEXT;    -- []eval.Source, one for each passage

-- Bytes 9 to 12 of a measure had a bit for each metric with an error. Such a metric gets eval's mark of an error in
-- place of its score, and the bytes become zero. No task could have more than 32 metrics.
WITH RECURSIVE metrics (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM metrics WHERE i < 31)
UPDATE measures SET numbers = unhex(hex(substr(numbers, 1, 8)) || '00000000' || hex(substr(numbers, 13, 10)) || (
    SELECT group_concat(
        iif((instr('123456789ABCDEF', substr(hex(substr(numbers, 9 + i / 8, 1)), 2 - i % 8 / 4, 1)) >> i % 4) & 1,
            '020000000000F87F', hex(substr(numbers, 23 + 8 * i, 8))), '' ORDER BY i)
    FROM metrics WHERE i < (length(numbers) - 22) / 8))
WHERE substr(numbers, 9, 4) != zeroblob(4);

-- Each save adds a record, and what a record says never changes.
CREATE TABLE new_annotations (
    id           INTEGER PRIMARY KEY,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    -- Where it was made. It needs no task to be found by what it is about.
    task_id      INTEGER REFERENCES tasks ON DELETE SET NULL,
    position     INTEGER NOT NULL,
    variant      INTEGER NOT NULL, -- -1 for the whole row
    repeat       INTEGER NOT NULL DEFAULT 0,
    -- What it is about: an eval.Subject. SQL cannot work these out, so Open fills them in after this migration.
    input        INTEGER,
    output       INTEGER,
    evidence     INTEGER,
    scales       TEXT,             -- a JSON object: the lowest score, the highest and the step of each scored metric
    user_id      INTEGER NOT NULL REFERENCES users,
    queue_id     INTEGER NOT NULL, -- 0 if the person chose the row
    counts       INTEGER NOT NULL, -- it is the latest for its person, output and queue, and is not empty
    created_at   INTEGER NOT NULL,
    stamps       TEXT,             -- eval.Stamp by field: the last edit of each
    best         INTEGER,
    rating       TEXT NOT NULL,
    scores       TEXT,             -- a JSON object, by metric
    tags         TEXT,             -- a JSON array
    note         TEXT NOT NULL,
    correction   TEXT NOT NULL
) STRICT;
INSERT INTO new_annotations (id, workspace_id, task_id, position, variant, user_id, queue_id, counts, created_at,
    stamps, best, rating, scores, tags, note, correction)
SELECT a.id, workspace_id, task_id, position, variant, user_id, queue_id, counts, a.created_at,
    stamps, best, rating, scores, tags, note, correction
FROM annotations AS a JOIN tasks ON tasks.id = task_id;
DROP TABLE annotations;
ALTER TABLE new_annotations RENAME TO annotations;
CREATE INDEX annotations_output ON annotations (task_id, position, variant, user_id, queue_id);
CREATE INDEX annotations_counted ON annotations (task_id, position, variant) WHERE counts;
CREATE INDEX annotations_tagged ON annotations (task_id, tags) WHERE counts AND tags IS NOT NULL;
CREATE INDEX annotations_subject ON annotations (input, output);
