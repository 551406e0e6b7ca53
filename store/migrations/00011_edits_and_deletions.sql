-- +goose Up

-- The last save of each record that people can edit. A record that has no row here is at revision 0.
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

-- For a person in no workspace, the last one that they were removed from. Its admins can add them again.
ALTER TABLE users ADD COLUMN removed_from INTEGER REFERENCES workspaces ON DELETE SET NULL;

-- One row: how many deletions there have been since the file's pages were last scrubbed.
CREATE TABLE unscrubbed (count INTEGER NOT NULL) STRICT;
INSERT INTO unscrubbed VALUES (0);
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
