-- The language in which a file or an alert is written in the background. It is '' for English.
ALTER TABLE exports ADD COLUMN language TEXT NOT NULL DEFAULT '';
ALTER TABLE webhooks ADD COLUMN language TEXT NOT NULL DEFAULT '';
