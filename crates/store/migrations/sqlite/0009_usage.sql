-- For each cluster, how far its ledger is written. Each write moves it on from the value that its writer last saw.
CREATE TABLE ledger_clock (cluster BIGINT PRIMARY KEY, until_millis BIGINT NOT NULL);

-- Hours. Each is in a row of every grain, and the finer rows expire.
CREATE TABLE ledger (
  cluster BIGINT NOT NULL,
  grain TEXT NOT NULL,
  start_millis BIGINT NOT NULL,
  namespace_uid TEXT NOT NULL,
  namespace TEXT NOT NULL,
  owner TEXT NOT NULL,
  model TEXT NOT NULL,
  currency TEXT NOT NULL,
  gpus DOUBLE PRECISION NOT NULL,
  cpus DOUBLE PRECISION NOT NULL,
  gibibytes DOUBLE PRECISION NOT NULL,
  waited_gpus DOUBLE PRECISION NOT NULL,
  waited_cpus DOUBLE PRECISION NOT NULL,
  waited_gibibytes DOUBLE PRECISION NOT NULL,
  cost DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (cluster, grain, start_millis, namespace_uid, namespace, owner, model, currency)
) WITHOUT ROWID;

CREATE TABLE ledger_gaps (
  cluster BIGINT NOT NULL,
  to_millis BIGINT NOT NULL,
  from_millis BIGINT NOT NULL,
  PRIMARY KEY (cluster, to_millis)
);

-- How long the latest workloads ran.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  cluster BIGINT NOT NULL,
  namespace TEXT NOT NULL,
  kind TEXT NOT NULL,
  limit_seconds BIGINT,
  gpus BIGINT NOT NULL,
  seconds BIGINT NOT NULL
);
CREATE INDEX runs_by_cluster ON runs (cluster, id);

CREATE TABLE estimates (
  cluster BIGINT NOT NULL,
  key TEXT NOT NULL,
  made_millis BIGINT NOT NULL,
  likely_millis BIGINT,
  latest_millis BIGINT,
  pool TEXT,
  started_millis BIGINT,
  PRIMARY KEY (cluster, key)
);
CREATE INDEX estimates_by_start ON estimates (cluster, started_millis);

-- Whoever inserts a key sends its message.
CREATE TABLE notifications (
  cluster BIGINT NOT NULL,
  key TEXT NOT NULL,
  at_millis BIGINT NOT NULL,
  namespace_uid TEXT NOT NULL,
  namespace TEXT NOT NULL,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  owner TEXT,
  event TEXT NOT NULL,
  detail TEXT NOT NULL,
  PRIMARY KEY (cluster, key)
);
CREATE INDEX notifications_by_time ON notifications (cluster, at_millis);
CREATE INDEX notifications_by_namespace ON notifications (namespace_uid, at_millis);
