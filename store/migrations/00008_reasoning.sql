-- +goose Up
ALTER TABLE outputs ADD COLUMN reasoning TEXT NOT NULL DEFAULT '';

-- What the calls without token counts probably used. Only a task's cap goes by these.
ALTER TABLE spending ADD COLUMN estimated_tokens INTEGER NOT NULL DEFAULT 0;
ALTER TABLE spending ADD COLUMN estimated_cost REAL NOT NULL DEFAULT 0;
