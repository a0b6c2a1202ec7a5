-- One row: how far the ledger is written. Each write moves it on from the value that its writer last saw.
CREATE TABLE ledger_clock (id BIGINT PRIMARY KEY, until_millis BIGINT NOT NULL);
INSERT INTO ledger_clock VALUES (1, 0);

-- Hours. Each is in a row of every grain, and the finer rows expire.
CREATE TABLE ledger (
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
  PRIMARY KEY (grain, start_millis, namespace_uid, namespace, owner, model, currency)
);

CREATE TABLE ledger_gaps (to_millis BIGINT PRIMARY KEY, from_millis BIGINT NOT NULL);

-- How long the latest workloads ran.
CREATE TABLE runs (
  id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  namespace TEXT NOT NULL,
  kind TEXT NOT NULL,
  limit_seconds BIGINT,
  gpus BIGINT NOT NULL,
  seconds BIGINT NOT NULL
);

CREATE TABLE estimates (
  key TEXT PRIMARY KEY,
  made_millis BIGINT NOT NULL,
  likely_millis BIGINT,
  latest_millis BIGINT,
  pool TEXT,
  started_millis BIGINT
);
CREATE INDEX estimates_by_start ON estimates (started_millis);

-- Whoever inserts a key sends its message.
CREATE TABLE notifications (
  key TEXT PRIMARY KEY,
  at_millis BIGINT NOT NULL,
  namespace_uid TEXT NOT NULL,
  namespace TEXT NOT NULL,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  owner TEXT,
  event TEXT NOT NULL,
  detail TEXT NOT NULL
);
CREATE INDEX notifications_by_time ON notifications (at_millis);
CREATE INDEX notifications_by_namespace ON notifications (namespace_uid, at_millis);
