"""The third layer of memory: the agents' own transcripts, which are only ever read."""
