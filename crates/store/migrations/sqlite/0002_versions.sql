ALTER TABLE history ADD COLUMN versions TEXT;

CREATE INDEX history_by_object ON history (namespace, kind, name, id);
