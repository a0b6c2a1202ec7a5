-- The uid is that of the namespace kube-system, or empty while it is not known.
CREATE TABLE clusters (id BIGINT PRIMARY KEY, name TEXT NOT NULL, uid TEXT NOT NULL);

-- What was stored before this is of cluster 0, which is the first that Berth serves from now on.
ALTER TABLE history ADD COLUMN cluster BIGINT NOT NULL DEFAULT 0;
CREATE TABLE pool_sizes (cluster BIGINT PRIMARY KEY, nodes TEXT NOT NULL);
INSERT INTO pool_sizes SELECT 0, nodes FROM node_sizes;
DROP TABLE node_sizes;
