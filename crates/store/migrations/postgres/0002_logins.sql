CREATE TABLE logins (
    id_hash TEXT PRIMARY KEY,
    sealed TEXT NOT NULL,
    expires_millis BIGINT NOT NULL
);
