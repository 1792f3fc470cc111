"""Linking the traces that a moment wrote to those that they were made from."""

from functools import lru_cache

from memtend.history.archive import EXCUSED, NONE, Archive
from memtend.history.intent import REPLACING
from memtend.history.likeness import Text
from memtend.history.matching import Matching
from memtend.history.terms import Scale


class Linker:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._text_of = lru_cache(1200)(lambda first: Text(archive.traces[first].statement))
        self._scale = Scale(archive.index, 0)

    def _scale_at(self, size: int) -> Scale:
        """Weights are renewed in steps, the same ones whether history is read at once or bit by bit."""
        dropped_bits = max(0, size.bit_length() - 4)
        size = size >> dropped_bits << dropped_bits
        if size != self._scale.size:
            self._scale = Scale(self._archive.index, size)
        return self._scale

    def _text(self, number: int) -> Text:
        return self._text_of(self._archive.twins(number)[0])

    def link(
        self,
        born: list[int],
        ended: list[int],
        replaced: list[int],
        revived: list[int],
        operations: frozenset[str],
    ) -> None:
        archive = self._archive
        first_new = born[0] if born else len(archive.traces)
        for is_log in (False, True):
            new, gone, old, back = (
                [number for number in numbers if archive.is_log(archive.traces[number]) == is_log]
                for numbers in (born, ended, ended + replaced, revived)
            )
            if new or gone:
                matching = Matching(archive, self._text, self._scale_at(first_new), new, old, first_new)
                matching.find_sources(by_position=bool(operations & REPLACING))
                matching.find_heirs(gone, back)
        for number in ended + replaced if operations else ():
            if archive.traces[number].heir == NONE:
                archive.traces[number].heir = EXCUSED
        for number in born:
            if archive.twins(number)[0] == number:
                archive.index.add(number, self._text(number).terms)
