CREATE INDEX history_by_actor ON history (actor, id);
