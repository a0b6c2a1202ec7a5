CREATE TABLE history (
    id         BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at_millis  BIGINT NOT NULL,
    actor      TEXT NOT NULL,
    via        TEXT NOT NULL,
    action     TEXT NOT NULL,
    namespace  TEXT NOT NULL,
    kind       TEXT NOT NULL,
    name       TEXT NOT NULL,
    detail     TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    error      TEXT,
    versions   TEXT,
    diff       TEXT,
    forecast   TEXT,
    rolls_back BIGINT
);

CREATE INDEX history_by_namespace ON history (namespace, id);
CREATE INDEX history_by_object ON history (namespace, kind, name, id);
CREATE INDEX history_by_age ON history (at_millis);
