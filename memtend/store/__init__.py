"""Finding, decoding and parsing memory files."""
