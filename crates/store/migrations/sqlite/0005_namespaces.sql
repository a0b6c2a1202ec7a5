-- NULL in the entries that were made before this.
ALTER TABLE history ADD COLUMN namespace_uid TEXT;

CREATE INDEX history_by_rollback ON history (rolls_back) WHERE rolls_back IS NOT NULL;

-- The end of this second. Those entries belong to the namespaces that are older.
CREATE TABLE upgrade (at_millis INTEGER NOT NULL);
INSERT INTO upgrade VALUES ((strftime('%s', 'now') + 1) * 1000);

-- One row, which the test of readiness writes.
CREATE TABLE probe (count INTEGER NOT NULL, ballast TEXT NOT NULL);
INSERT INTO probe VALUES (0, '');
