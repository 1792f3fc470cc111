"""Every version of every entry, with the links between them, and its cache."""

import contextlib
import marshal
import os
import struct
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from itertools import chain, starmap
from operator import attrgetter
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from memtend.atomic import staged
from memtend.history.index import TermIndex
from memtend.history.model import Confidence, Via
from memtend.history.units import statement_of
from memtend.store.layouts import Place, Role

# Raise it with any change to cutting or matching: older caches are then rebuilt.
VERSION = 5
_HEADER = f"memtend lineage {VERSION} {sys.implementation.cache_tag} {sys.byteorder}\n".encode()
_SECTION = struct.Struct("<II")
_TRACES_PER_SECTION = 2000
_MARSHAL_WITHOUT_REFERENCES = 2

MOST_TWINS = 200
"""Of a wording that is written again and again, no more traces than this are looked at."""
NONE = -1
EXCUSED = -2
"""As an heir: it went on purpose, or with its branch."""


class Moment(NamedTuple):
    """A commit, a snapshot or the working tree. Moments are numbered in the order of history."""

    via: str
    id: str
    time: int
    boundary: bool = False


@dataclass(slots=True)
class Trace:
    """One text in one file, from the moment that wrote it to the one that changed or removed it."""

    file: str
    source: str
    kind: str
    heading: int
    key: int
    digest: int
    wording: int
    born: int
    line: int
    last_line: int
    parent: int = NONE
    earlier: int = NONE
    """The trace that this one was made from."""
    confidence: str = Confidence.EXACT.value
    change: str = ""
    merged: tuple[int, ...] = ()
    """Other traces that went into it."""
    ended: int = NONE
    last_blob: str = ""
    """The last version of the file that held it."""
    heir: int = NONE
    """The trace that carries on what it said."""

    @property
    def statement(self) -> str:
        return statement_of(self.source)


class Deletion(NamedTuple):
    file: str
    moment: int
    blob: str


@dataclass
class Archive:
    head: str = ""
    snapshot: str = ""
    branch: str = ""
    """Of the last snapshot."""
    shallow: frozenset[str] = frozenset()
    withheld: dict[int, list[list[int]]] = field(default_factory=dict)
    """By digest, the ranges of old texts that held a redacted value."""
    complete: bool = True
    passed_over: set[str] = field(default_factory=set)
    """Markdown files in history that are not followed."""
    committed: dict[str, str] = field(default_factory=dict)
    overlay: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The last snapshot: the state and blob of each file that differed from HEAD."""
    blobs: dict[str, str] = field(default_factory=dict)
    """The version of each file that was seen last."""
    mixed: set[str] = field(default_factory=set)
    """Files whose living traces come from several versions, as between parallel branches."""
    operations: set[str] = field(default_factory=set)
    replaced: dict[int, int] = field(default_factory=dict)
    """For a wording that a person wrote through memtend, the wording that it replaced."""
    retired: set[tuple[str, int]] = field(default_factory=set)
    living: dict[str, dict[int, int]] = field(default_factory=dict)
    """For each file, its present traces by key."""
    by_wording: dict[int, tuple[int, ...]] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    moments: list[Moment] = field(default_factory=list)
    deletions: list[Deletion] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    index: TermIndex = field(default_factory=TermIndex)
    """Holds the first trace of each wording."""

    def add(self, trace: Trace) -> int:
        number = len(self.traces)
        self.traces.append(trace)
        self.by_wording[trace.wording] = (*self.by_wording.get(trace.wording, ()), number)
        return number

    def is_log(self, trace: Trace) -> bool:
        return self.places[trace.file].role is Role.LOG

    def is_commit(self, moment: int) -> bool:
        return self.moments[moment].via == Via.COMMIT

    def twins(self, number: int) -> tuple[int, ...]:
        """The traces with the wording of this one, oldest first."""
        return self.by_wording[self.traces[number].wording]

    def ancestry(self, number: int) -> Iterator[int]:
        """A trace, then those that it came from."""
        while number != NONE:
            yield number
            number = self.traces[number].earlier

    def save(self, file: Path) -> None:
        values = vars(self) | {
            "places": {name: (at.host, at.role.value, at.folder) for name, at in self.places.items()},
            "moments": list(map(tuple, self.moments)),
            "deletions": list(map(tuple, self.deletions)),
        }
        del values["traces"], values["by_wording"], values["index"]
        as_row = attrgetter(*(known.name for known in fields(Trace)))
        # In sections, so that memory holds no second copy of everything, and other threads get their turn.
        starts = range(0, len(self.traces), _TRACES_PER_SECTION)
        rows = (list(map(as_row, self.traces[start : start + _TRACES_PER_SECTION])) for start in starts)
        with contextlib.suppress(OSError), staged(file, _HEADER) as temporary:
            with temporary.open("ab") as stream:
                for section in chain([values], rows, [None], self.index.sections(), [None]):
                    data = marshal.dumps(section, _MARSHAL_WITHOUT_REFERENCES)
                    stream.writelines((_SECTION.pack(len(data), zlib.crc32(data)), data))
            os.replace(temporary, file)

    @classmethod
    def load(cls, file: Path) -> "Archive | None":
        """None if the cache is missing, damaged or of another version."""
        try:
            with file.open("rb") as stream:
                if stream.read(len(_HEADER)) != _HEADER:
                    return None
                archive = cls._from_values(_read_section(stream))
                while rows := _read_section(stream):
                    for trace in starmap(Trace, rows):
                        trace.file, trace.last_blob = sys.intern(trace.file), sys.intern(trace.last_blob)
                        trace.kind, trace.confidence = sys.intern(trace.kind), sys.intern(trace.confidence)
                        archive.add(trace)
                while section := _read_section(stream):
                    archive.index.restore(*section)
            return archive
        except (OSError, ValueError, EOFError, TypeError, KeyError, MemoryError, struct.error):
            return None

    @classmethod
    def _from_values(cls, values: dict[str, Any]) -> "Archive":
        places = values["places"].items()
        values["places"] = {name: Place(host, Role(role), folder) for name, (host, role, folder) in places}
        values["moments"] = list(starmap(Moment, values["moments"]))
        values["deletions"] = list(starmap(Deletion, values["deletions"]))
        return cls(**values)


def _read_section(stream: BinaryIO) -> Any:
    size, checksum = _SECTION.unpack(stream.read(_SECTION.size))
    data = stream.read(size)
    if zlib.crc32(data) != checksum:
        raise ValueError("checksum")
    return marshal.loads(data)
