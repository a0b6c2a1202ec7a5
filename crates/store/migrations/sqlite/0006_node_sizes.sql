-- One row: the sizes of node that Karpenter's pools have had, as a JSON list of nodes.
CREATE TABLE node_sizes (nodes TEXT NOT NULL);
INSERT INTO node_sizes VALUES ('[]');
