"""The engine: it finds, explains and edits memory. These modules are private to memtend."""
