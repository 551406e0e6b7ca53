-- Code generated from the migrations by go test ./store -run NewDatabase -update. DO NOT EDIT.
CREATE TABLE workspaces (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    name    TEXT NOT NULL,
    -- A deleted workspace stays until its tasks and sets have been purged.
    deleted INTEGER NOT NULL DEFAULT 0
, annotations_revision INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE UNIQUE INDEX workspaces_name ON workspaces (name COLLATE NOCASE) WHERE NOT deleted;
CREATE TABLE users (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    name          TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL,
    disabled      INTEGER NOT NULL DEFAULT 0,
    created_at    INTEGER NOT NULL
, removed_from INTEGER REFERENCES workspaces ON DELETE SET NULL) STRICT;
CREATE TABLE sign_ins (
    hash       BLOB PRIMARY KEY,
    user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE tokens (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    hash         BLOB NOT NULL UNIQUE,
    user_id      INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    name         TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    used_at      INTEGER,
    UNIQUE (user_id, workspace_id, name),
    FOREIGN KEY (user_id, workspace_id) REFERENCES members ON DELETE CASCADE
) STRICT;
CREATE TABLE links (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    hash         BLOB NOT NULL UNIQUE,
    issuer_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    workspace_id INTEGER REFERENCES workspaces ON DELETE CASCADE,
    role         TEXT,
    note         TEXT NOT NULL DEFAULT '',
    user_id      INTEGER REFERENCES users ON DELETE CASCADE,
    expires_at   INTEGER NOT NULL
) STRICT;
CREATE TABLE models (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         TEXT NOT NULL,
    config       TEXT NOT NULL, -- eval.Model
    secrets      BLOB, secrets_at INTEGER,          -- encrypted, and bound to the origin in config
    UNIQUE (workspace_id, name)
) STRICT;
CREATE TABLE applications (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         TEXT NOT NULL,
    config       TEXT NOT NULL, -- eval.App
    secrets      BLOB, secrets_at INTEGER,
    UNIQUE (workspace_id, name)
) STRICT;
CREATE TABLE judge_templates (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         TEXT NOT NULL,
    config       TEXT NOT NULL, -- eval.JudgeTemplate
    UNIQUE (workspace_id, name)
) STRICT;
CREATE TABLE sets (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    -- Only a ready set is seen. A deleted one keeps its rows while a task uses them.
    state        TEXT NOT NULL CHECK (state IN ('importing', 'ready', 'deleted')),
    name         TEXT NOT NULL,
    hash         TEXT NOT NULL, newest_version INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE UNIQUE INDEX sets_name ON sets (workspace_id, name) WHERE state = 'ready';
CREATE UNIQUE INDEX sets_hash ON sets (workspace_id, hash) WHERE state = 'ready';
CREATE TABLE rows (
    id     INTEGER PRIMARY KEY,
    number INTEGER NOT NULL, -- in the user's file
    cells  TEXT NOT NULL     -- a JSON array; trailing blank cells may be missing
) STRICT;
CREATE TABLE file_pieces (
    id   INTEGER PRIMARY KEY,
    data BLOB NOT NULL
) STRICT;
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
, reopened INTEGER NOT NULL DEFAULT 0, kept TEXT, outputs_at INTEGER, series TEXT NOT NULL DEFAULT '', gates TEXT, missed_gate INTEGER NOT NULL DEFAULT 0, pinned INTEGER NOT NULL DEFAULT 0, imported INTEGER NOT NULL DEFAULT 0, against TEXT, against_id INTEGER AS (against ->> 'task_id'), scoring_edition INTEGER NOT NULL DEFAULT 0, means_outdated INTEGER NOT NULL DEFAULT 0, followed_digest INTEGER NOT NULL DEFAULT 0, verdict TEXT) STRICT;
CREATE UNIQUE INDEX tasks_name ON tasks (workspace_id, name) WHERE NOT deleted;
CREATE INDEX tasks_status ON tasks (status);
CREATE TABLE task_specs (
    task_id    INTEGER PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    spec       TEXT NOT NULL, -- eval.Spec
    frozen     TEXT,          -- eval.Frozen, from the start on
    guidelines TEXT NOT NULL DEFAULT '',
    sample     TEXT           -- a JSON array of the drawn rows' ids, where the task takes a sample
) STRICT;
CREATE TABLE task_sets (
    task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    set_id  INTEGER NOT NULL REFERENCES sets, version INTEGER NOT NULL DEFAULT 0,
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
    unpriced      INTEGER NOT NULL, estimated_tokens INTEGER NOT NULL DEFAULT 0, estimated_cost REAL NOT NULL DEFAULT 0,
    PRIMARY KEY (task_id, variant, judge)
) STRICT, WITHOUT ROWID;
CREATE TABLE outputs (
    id             INTEGER PRIMARY KEY,
    error          TEXT NOT NULL,
    latency_us     INTEGER NOT NULL,
    first_token_us INTEGER NOT NULL,
    usage          TEXT, -- eval.Usage
    text           TEXT NOT NULL,
    passages       TEXT  -- a JSON array
, reasoning TEXT NOT NULL DEFAULT '', tool_calls TEXT, sources TEXT) STRICT;
CREATE TABLE verdicts (
    id        INTEGER PRIMARY KEY,
    by_scorer TEXT NOT NULL -- eval.Verdict by scorer name
) STRICT;
CREATE TABLE measures (
    id      INTEGER PRIMARY KEY,
    flags   INTEGER NOT NULL, -- eval.Flags
    numbers BLOB NOT NULL     -- the rest of eval.Measure, as measures.go packs it
) STRICT;
CREATE TABLE knowledge_versions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER REFERENCES workspaces ON DELETE SET NULL,
    hash         BLOB NOT NULL,              -- of its documents
    ready        INTEGER NOT NULL DEFAULT 0, -- 0 while it is being indexed or purged
    passages     INTEGER NOT NULL,
    pinned_at    INTEGER NOT NULL
, has_headings INTEGER NOT NULL DEFAULT 0) STRICT;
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
CREATE TABLE passages (
    id       INTEGER PRIMARY KEY,
    hash     BLOB NOT NULL, -- of text
    document TEXT NOT NULL,
    text     TEXT NOT NULL
, heading TEXT NOT NULL DEFAULT '', page INTEGER NOT NULL DEFAULT 0) STRICT;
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
CREATE TABLE queues (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    metric     TEXT NOT NULL,
    reviewers  INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    secret     TEXT NOT NULL, -- seeds the order in which each person sees a row's outputs
    positions  TEXT NOT NULL  -- a JSON array: the sample, in the order in which it is served
, closed_at INTEGER) STRICT;
CREATE INDEX queues_task ON queues (task_id);
CREATE TABLE turns (
    queue_id  INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
    item      INTEGER NOT NULL, -- an index into the queue's positions
    user_id   INTEGER NOT NULL REFERENCES users,
    served_at INTEGER NOT NULL,
    done      INTEGER NOT NULL DEFAULT 0, put_off INTEGER NOT NULL DEFAULT 0, edited_at INTEGER NOT NULL DEFAULT 0, -- the person has scored each of the row's outputs
    PRIMARY KEY (queue_id, item, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX turns_user ON turns (queue_id, user_id, done);
CREATE TABLE exports (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id     INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    user_id     INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    format      TEXT NOT NULL,
    status      TEXT NOT NULL CHECK (status IN ('preparing', 'ready', 'failed')),
    revision    INTEGER NOT NULL, -- the task's, when the export was last asked for
    cause       TEXT NOT NULL DEFAULT '',
    size        INTEGER NOT NULL DEFAULT 0,
    partial     INTEGER NOT NULL DEFAULT 0,
    finished_at INTEGER, language TEXT NOT NULL DEFAULT '',
    UNIQUE (task_id, user_id, format)
) STRICT;
CREATE TABLE notifications (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    export_id  INTEGER UNIQUE REFERENCES exports ON DELETE CASCADE,
    status     TEXT NOT NULL DEFAULT '',
    cause      TEXT NOT NULL DEFAULT '',
    errors     INTEGER NOT NULL DEFAULT 0,
    unread     INTEGER NOT NULL,
    created_at INTEGER NOT NULL
, warning TEXT NOT NULL DEFAULT '') STRICT;
CREATE INDEX notifications_user ON notifications (user_id);
CREATE INDEX notifications_unread ON notifications (user_id, task_id) WHERE unread;
CREATE INDEX notifications_task ON notifications (task_id);
CREATE TRIGGER models_secrets_at AFTER UPDATE OF secrets ON models WHEN old.secrets IS NOT new.secrets
BEGIN
    UPDATE models SET secrets_at = CAST(round(unixepoch('subsec') * 1000) AS INTEGER) WHERE id = new.id;
END;
CREATE TRIGGER applications_secrets_at AFTER UPDATE OF secrets ON applications WHEN old.secrets IS NOT new.secrets
BEGIN
    UPDATE applications SET secrets_at = CAST(round(unixepoch('subsec') * 1000) AS INTEGER) WHERE id = new.id;
END;
CREATE TABLE unblinded (
    queue_id INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
    user_id  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (queue_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE TABLE sealed_scores (
    queue_id           INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
    user_id            INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    last_annotation_id INTEGER NOT NULL,
    PRIMARY KEY (queue_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE TABLE edits (
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    kind         TEXT NOT NULL,
    record_id    INTEGER NOT NULL,
    revision     INTEGER NOT NULL,
    form         TEXT NOT NULL, -- names the opened form that was saved, if there was one
    user_id      INTEGER REFERENCES users ON DELETE SET NULL,
    saved_at     INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, kind, record_id)
) STRICT, WITHOUT ROWID;
CREATE TABLE unscrubbed (count INTEGER NOT NULL) STRICT;
CREATE TRIGGER workspaces_deleted AFTER DELETE ON workspaces BEGIN UPDATE unscrubbed SET count = count + 1; END;
CREATE TRIGGER tasks_deleted AFTER DELETE ON tasks BEGIN UPDATE unscrubbed SET count = count + 1; END;
CREATE TRIGGER sets_deleted AFTER DELETE ON sets BEGIN UPDATE unscrubbed SET count = count + 1; END;
CREATE TRIGGER models_deleted AFTER DELETE ON models BEGIN UPDATE unscrubbed SET count = count + 1; END;
CREATE TRIGGER applications_deleted AFTER DELETE ON applications BEGIN UPDATE unscrubbed SET count = count + 1; END;
CREATE TRIGGER judge_templates_deleted AFTER DELETE ON judge_templates BEGIN UPDATE unscrubbed SET count = count + 1; END;
CREATE TRIGGER knowledge_bases_deleted AFTER DELETE ON knowledge_bases BEGIN UPDATE unscrubbed SET count = count + 1; END;
CREATE TRIGGER documents_deleted AFTER DELETE ON documents BEGIN UPDATE unscrubbed SET count = count + 1; END;
CREATE TRIGGER knowledge_versions_dropped AFTER UPDATE OF ready ON knowledge_versions WHEN NOT new.ready
    BEGIN UPDATE unscrubbed SET count = count + 1; END;
CREATE TABLE held_replies (
    id    INTEGER PRIMARY KEY, -- that of the output which it will become
    reply BLOB NOT NULL
) STRICT;
CREATE TABLE set_versions (
    set_id  INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    version INTEGER NOT NULL,
    user_id INTEGER REFERENCES users ON DELETE SET NULL, -- who saved it, if that is known
    details TEXT NOT NULL, -- eval.Set
    row_ids TEXT NOT NULL, -- its rows in order: a JSON array of ranges, each a first id and the id after the last
    PRIMARY KEY (set_id, version)
) STRICT;
CREATE TABLE row_keys (
    task_id INTEGER PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    keys    BLOB NOT NULL -- an eval.RowKey for each position, little-endian
) STRICT;
CREATE TABLE "annotations" (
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
, deleted_task_id INTEGER, categories TEXT) STRICT;
CREATE INDEX annotations_output ON annotations (task_id, position, variant, user_id, queue_id);
CREATE INDEX annotations_counted ON annotations (task_id, position, variant) WHERE counts;
CREATE INDEX annotations_tagged ON annotations (task_id, tags) WHERE counts AND tags IS NOT NULL;
CREATE TABLE jobs (
    kind     TEXT NOT NULL,
    subject  INTEGER NOT NULL, -- the id of what the job works on, or 0 if its kind has only one job
    details  TEXT,             -- JSON, for a job whose subject is in no table
    size     INTEGER NOT NULL DEFAULT 0,
    run_at   INTEGER NOT NULL,
    requests INTEGER NOT NULL DEFAULT 1,
    restarts INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, subject)
) STRICT;
CREATE INDEX tasks_against ON tasks (against_id) WHERE against_id IS NOT NULL;
CREATE TABLE pairings (
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    earlier_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    columns    TEXT NOT NULL, -- eval.PairedColumns: a task that takes up changes may come to read others
    partners   BLOB NOT NULL, -- 4 bytes for each position, as pairing.go packs them
    PRIMARY KEY (task_id, earlier_id)
) STRICT;
CREATE INDEX pairings_earlier ON pairings (earlier_id);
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
CREATE TRIGGER first_output_reused AFTER UPDATE OF outputs ON reuses WHEN old.outputs = 0 AND new.outputs > 0 BEGIN
    UPDATE tasks SET outputs_at = ifnull(new.outputs_at, outputs_at) WHERE id = new.task_id;
END;
CREATE TABLE offers (
    id     INTEGER PRIMARY KEY, -- as a result's, with the eval.ReuseOrigin in place of the variant
    offers TEXT NOT NULL        -- []eval.Offer
) STRICT;
CREATE INDEX annotations_workspace ON annotations (workspace_id);
CREATE TRIGGER annotation_deleted AFTER DELETE ON annotations BEGIN
    UPDATE workspaces SET annotations_revision = annotations_revision + 1 WHERE id = old.workspace_id;
END;
CREATE TRIGGER annotated_task_deleted AFTER UPDATE OF deleted ON tasks
WHEN EXISTS (SELECT 1 FROM annotations WHERE task_id = new.id) BEGIN
    UPDATE workspaces SET annotations_revision = annotations_revision + 1 WHERE id = new.workspace_id;
END;
CREATE TABLE samples (
    queue_id         INTEGER PRIMARY KEY,
    workspace_id     INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    metric           TEXT NOT NULL,
    positions        TEXT NOT NULL,    -- as in queues
    outputs          INTEGER NOT NULL, -- the digest of every input and output of the review's task, in order
    results_revision INTEGER NOT NULL  -- the task's, when that digest was made
) STRICT;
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
    created_at  INTEGER NOT NULL, cap TEXT NOT NULL DEFAULT '{}',           -- when it was last asked for
    UNIQUE (task_id, metric, kind, fingerprint)
) STRICT;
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
CREATE TABLE theme_searches (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    variant INTEGER NOT NULL,
    model   TEXT NOT NULL, -- eval.Model
    cap     TEXT NOT NULL, -- eval.Cap
    starts  INTEGER NOT NULL DEFAULT 1,
    usage   TEXT NOT NULL DEFAULT '{}', -- eval.Usage
    status  TEXT NOT NULL,
    cause   TEXT NOT NULL DEFAULT '',
    themes  TEXT, -- eval.Themes, once they have been named
    UNIQUE (task_id, variant)
) STRICT;
CREATE TABLE themed_rows (
    search_id INTEGER NOT NULL REFERENCES theme_searches ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    repeat    INTEGER NOT NULL,
    given     INTEGER NOT NULL DEFAULT 0, -- the model's eval.ThemeNumber
    corrected INTEGER NOT NULL DEFAULT 0, -- a person's
    error     TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (search_id, position)
) STRICT, WITHOUT ROWID;
CREATE TABLE schedules (
    task_id  INTEGER PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    settings TEXT NOT NULL, -- eval.Schedule
    next_at  INTEGER        -- NULL while it is paused
) STRICT;
CREATE TABLE scheduled_runs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    schedule_id INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE,
    task_id     INTEGER UNIQUE REFERENCES tasks ON DELETE CASCADE, -- NULL if the run could not start
    started_at  INTEGER NOT NULL,
    result      TEXT NOT NULL DEFAULT 'running', -- eval.RunResult
    verdict     TEXT NOT NULL DEFAULT '',
    good        INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX scheduled_runs_schedule ON scheduled_runs (schedule_id);
CREATE TABLE webhooks (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name         TEXT NOT NULL,
    kind         TEXT NOT NULL,
    secrets      BLOB, -- the whole URL and the signing secret, encrypted
    site         TEXT NOT NULL,
    delivered_at INTEGER,
    failure      TEXT NOT NULL DEFAULT '', language TEXT NOT NULL DEFAULT '',
    UNIQUE (workspace_id, name)
) STRICT;
CREATE TRIGGER webhooks_deleted AFTER DELETE ON webhooks BEGIN UPDATE unscrubbed SET count = count + 1; END;
CREATE TABLE alerts (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    webhook_id INTEGER NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    task_id    INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE, -- the task that it tells of
    message    TEXT NOT NULL, -- eval.Alert
    failures   INTEGER NOT NULL DEFAULT 0
) STRICT;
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
CREATE TABLE task_groupings (
    task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    kind    TEXT NOT NULL, -- 'clusters' or 'slices'
    columns TEXT NOT NULL, -- a JSON array of the names of those that were read
    packed  BLOB NOT NULL,
    PRIMARY KEY (task_id, kind)
) STRICT;
CREATE TABLE members (
    user_id      INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    role         TEXT NOT NULL CHECK (role IN ('viewer', 'annotator', 'analyst', 'admin')),
    PRIMARY KEY (user_id, workspace_id)
) STRICT, WITHOUT ROWID;
CREATE TABLE identities (
    user_id INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    issuer  TEXT NOT NULL,
    subject TEXT NOT NULL,
    -- The address or name that the provider gave last. It is only shown, never matched.
    label   TEXT NOT NULL,
    UNIQUE (issuer, subject)
) STRICT;
CREATE TABLE admissions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    kind         TEXT NOT NULL,
    value        TEXT NOT NULL,
    role         TEXT NOT NULL,
    UNIQUE (workspace_id, kind, value)
) STRICT;
CREATE TABLE removals (
    user_id      INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    PRIMARY KEY (user_id, workspace_id)
) STRICT, WITHOUT ROWID;
CREATE TABLE sign_in_links (
    user_id    INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    hash       BLOB NOT NULL UNIQUE,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE TRIGGER earlier_task_changed AFTER UPDATE OF status, deleted ON tasks BEGIN
    UPDATE tasks SET revision = revision + 1, verdict = NULL WHERE against_id = new.id;
END;
INSERT INTO unscrubbed VALUES (0);
INSERT INTO workspaces VALUES (1, 'Default', 0, 0);
INSERT INTO goose_db_version (version_id, is_applied) VALUES (31, 1);
