-- +goose Up
CREATE TABLE tasks (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id     INTEGER NOT NULL REFERENCES workspaces,
    owner_id         INTEGER REFERENCES users ON DELETE SET NULL,
    name             TEXT NOT NULL,
    status           TEXT NOT NULL
                     CHECK (status IN ('draft', 'queued', 'running', 'suspended', 'succeeded', 'failed')),
    -- A deleted task is gone for users at once, and purged in small steps.
    deleted          INTEGER NOT NULL DEFAULT 0,
    cause            TEXT NOT NULL DEFAULT '',
    halted_by        TEXT, -- a JSON array: the endpoints that a failed task failed on
    -- What the scheduler must do before the next run: copy the outputs of source_id, or clear the errors.
    copying          INTEGER NOT NULL DEFAULT 0,
    retrying         INTEGER NOT NULL DEFAULT 0,
    source_id        INTEGER,
    application_id   INTEGER, -- the saved application that is the baseline
    total            INTEGER NOT NULL DEFAULT 0,
    done             INTEGER NOT NULL DEFAULT 0,
    errors           INTEGER NOT NULL DEFAULT 0,
    headline         REAL,
    means            TEXT, -- []report.Mean, once the task has succeeded
    revision         INTEGER NOT NULL DEFAULT 0, -- rises with each result or annotation
    results_revision INTEGER NOT NULL DEFAULT 0, -- rises with each result
    created_at       INTEGER NOT NULL,
    queued_at        INTEGER,
    started_at       INTEGER,
    finished_at      INTEGER
) STRICT;
CREATE UNIQUE INDEX tasks_name ON tasks (workspace_id, name) WHERE NOT deleted;
CREATE INDEX tasks_status ON tasks (status);

-- Kept apart from tasks, whose counters are rewritten with every commit.
CREATE TABLE task_specs (
    task_id    INTEGER PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    spec       TEXT NOT NULL, -- eval.Spec
    frozen     TEXT,          -- eval.Frozen, from the start on
    guidelines TEXT NOT NULL DEFAULT '',
    sample     TEXT           -- a JSON array of the drawn rows' ids, where the task takes a sample
) STRICT;

CREATE TABLE task_sets (
    task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    set_id  INTEGER NOT NULL REFERENCES sets,
    PRIMARY KEY (task_id, set_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX task_sets_set ON task_sets (set_id);

CREATE TABLE spending (
    task_id       INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    variant       INTEGER NOT NULL,
    judge         INTEGER NOT NULL, -- 0 for the application's calls
    calls         INTEGER NOT NULL,
    input_tokens  INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost          REAL NOT NULL,
    uncounted     INTEGER NOT NULL,
    unpriced      INTEGER NOT NULL,
    PRIMARY KEY (task_id, variant, judge)
) STRICT, WITHOUT ROWID;

-- In the next three, id = task id * 10,000,000 + the row's position * 10 + the variant's index.

CREATE TABLE outputs (
    id             INTEGER PRIMARY KEY,
    error          TEXT NOT NULL,
    latency_us     INTEGER NOT NULL,
    first_token_us INTEGER NOT NULL,
    usage          TEXT, -- eval.Usage
    text           TEXT NOT NULL,
    passages       TEXT  -- a JSON array
) STRICT;

CREATE TABLE verdicts (
    id        INTEGER PRIMARY KEY,
    by_scorer TEXT NOT NULL -- eval.Verdict by scorer name
) STRICT;

-- The numbers of each output and its verdicts, narrow so that a report reads them all at once.
CREATE TABLE measures (
    id      INTEGER PRIMARY KEY,
    flags   INTEGER NOT NULL, -- eval.Flags
    numbers BLOB NOT NULL     -- the rest of eval.Measure, as measures.go packs it
) STRICT;
