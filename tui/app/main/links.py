"""How the panes lead to one another."""

from memtend.history.model import Provenance
from memtend.store.model import Column, Entry
from tui.app.workspace import Workspace


def linked_entries(workspace: Workspace, entry: Entry, provenance: Provenance | None) -> list[Entry]:
    """Where an entry leads, best first: an index line to its document, an entry to its log, and back."""
    store = workspace.store
    column = store.column(entry)
    if column is Column.LOG:
        linked = list(workspace.history.drawn_from(entry.top)) if provenance else []
    elif column is Column.INDEX and (target := store.follow(entry)):
        linked = [target]
    else:
        stated = entry.top.fields.get("source")
        candidates = [
            store.follow(entry, stated.value) if stated else None,
            *(basis.entry for basis in (provenance.basis if provenance else ())),
            *store.index_lines.get(entry.file, []),
        ]
        linked = [candidate for candidate in candidates if candidate]
    return [target for target in linked if store.documents.get(target.file) is target.document]
