-- At most one row: the key from which notebooks' passwords and the names of Secrets derive.
CREATE TABLE server_key (id BIGINT PRIMARY KEY, secret TEXT NOT NULL);
