"""Where entries came from: blame, snapshots and lineage."""
