-- +goose Up

-- The steps taken to improve the judge behind a metric of a task: eval.JudgeTry.
CREATE TABLE judge_tries (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id     INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    metric      TEXT NOT NULL,
    kind        TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    user_id     INTEGER NOT NULL, -- who last asked for it
    scorer      TEXT NOT NULL,    -- eval.Scorer
    frozen      TEXT,             -- eval.Frozen
    outputs     TEXT,             -- a JSON array of eval.OutputKey
    copies      TEXT,             -- a JSON array of eval.PlantedCopy
    request     TEXT NOT NULL,
    proposed    TEXT NOT NULL DEFAULT '',
    status      TEXT NOT NULL,
    cause       TEXT NOT NULL DEFAULT '',
    usage       TEXT NOT NULL DEFAULT '{}', -- eval.Usage
    created_at  INTEGER NOT NULL,           -- when it was last asked for
    UNIQUE (task_id, metric, kind, fingerprint)
) STRICT;

-- What a changed judge made of one of a task's outputs. Every try of that judge shares it.
CREATE TABLE tried_verdicts (
    task_id     INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    position    INTEGER NOT NULL,
    variant     INTEGER NOT NULL,
    repeat      INTEGER NOT NULL,
    copy        INTEGER NOT NULL,
    verdict     TEXT NOT NULL, -- eval.Verdict
    PRIMARY KEY (task_id, fingerprint, position, variant, repeat, copy)
) STRICT;
