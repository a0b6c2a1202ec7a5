ALTER TABLE history ADD COLUMN diff TEXT;
ALTER TABLE history ADD COLUMN forecast TEXT;
ALTER TABLE history ADD COLUMN rolls_back BIGINT;

CREATE INDEX history_by_age ON history (at_millis);
