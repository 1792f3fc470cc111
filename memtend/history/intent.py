"""What a person meant by an edit through memtend, read from the journal."""

from collections import defaultdict

from memtend.edits.journal import Journal, Operation
from memtend.errors import MemtendError
from memtend.history.archive import Archive
from memtend.history.units import Cutter, statement_of, wording_of
from memtend.store.decode import decode
from memtend.store.layouts import Role

REPLACING = frozenset({"overwrite", "amend", "edit", "split", "merge", "redact", "undo", "redo"})
"""The kinds of operation whose new text stands for the old, however unlike it is."""


def read_intent(archive: Archive, journal: Journal, operations: list[Operation]) -> None:
    for operation in operations:
        archive.operations.add(operation.id)
        removed: dict[int, list[int]] = defaultdict(list)
        added: dict[int, list[int]] = defaultdict(list)
        for file in operation.files:
            place = archive.places.get(file.name)
            if place is None or file.private:
                continue
            cutter = Cutter()
            try:
                texts = [decode(journal.blob(key) or b"", file.name)[0] for key in (file.before, file.after)]
                cuts = [cutter.cut(file.name, text, place) for text in texts]
            except MemtendError:
                continue
            before, after = (
                {wording_of(statement_of(at.unit.source)): at.unit.depth for at in cut.values()}
                for cut in cuts
            )
            for changed, here, there in ((removed, before, after), (added, after, before)):
                for wording in (wording for wording in here if wording not in there):
                    (archive.retired.add if changed is removed else archive.retired.discard)(
                        (file.name, wording)
                    )
                    if place.role is not Role.LOG:
                        changed[here[wording]].append(wording)
        if operation.kind in REPLACING:
            for depth, wordings in added.items():
                if removed[depth] and (depth == 0 or len(wordings) == len(removed[depth]) == 1):
                    archive.replaced.update(dict.fromkeys(wordings, removed[depth][0]))
