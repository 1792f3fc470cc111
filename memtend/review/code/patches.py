"""What one commit's patch took out of the code, and what it put in."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process

from memtend.review.code import kinds, syntax
from memtend.review.code.manifests import dependencies_in
from memtend.review.code.tasks import runner_of, tasks_in

# A name that is no ordinary word: it has a hump, an underscore or a hyphen inside.
DISTINCTIVE = re.compile(
    r"(?=.{5,80}$)_*[A-Za-z][\w-]*?(?:[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_][_-][A-Za-z])[\w-]*"
)

_SEPARATORS = bytes(byte if re.match(rb"[\w-]", bytes([byte])) else 32 for byte in range(256))
_PATH = re.compile(rb"^(?:--- a|\+\+\+ b)/([^\t\n]+)", re.M)
_REMOVED = re.compile(rb"\n-([^\n]{1,500})(?=\n|\Z)")
_ADDED = re.compile(rb"\n\+([^\n]{1,500})(?=\n|\Z)")
_MAX_RENAME_CANDIDATES = 200


class Loss(NamedTuple):
    path: str
    successor: str


def read_patch(patch: bytes) -> tuple[dict[str, Loss], set[str]]:
    """The things removed and not put back, and those added, as `kind:name`."""
    lost: dict[str, Loss] = {}
    added: set[str] = set()
    for section in patch.split(b"\ndiff --git ")[1:]:
        header, _hunk, body = section.partition(b"\n@@")
        named = _PATH.search(header)
        if named is None or not kinds.is_code(path := os.fsdecode(named[1])):
            continue
        old, new = (set(_things(path, b"\n".join(side.findall(body)))) for side in (_REMOVED, _ADDED))
        added |= new
        arrivals = sorted(thing for thing in new - old if not thing.startswith("name:"))
        for thing in old - new:
            if thing not in lost or kinds.is_test(lost[thing].path):
                lost[thing] = Loss(path, _successor(thing, arrivals))
    return {thing: loss for thing, loss in lost.items() if thing not in added}, added


def _things(path: str, lines: bytes) -> Iterator[str]:
    if not lines:
        return
    text, suffix = lines.decode("utf-8", "replace").replace("\r", ""), kinds.suffix_of(path)
    words = (word.strip(b"-").decode() for word in set(lines.translate(_SEPARATORS).split()) if len(word) > 4)
    yield from (f"name:{word}" for word in words if DISTINCTIVE.fullmatch(word))
    yield from (f"package:{dependency.name}" for dependency in dependencies_in(path, text))
    if runner := runner_of(path):
        yield from (f"{runner}:{task.name}" for task in tasks_in(runner, text, fragment=True))
    if kinds.is_test(path):
        return
    if re.search(rb"\d{4}", lines):
        yield from (f"port:{port}" for port in syntax.ports_in(text))
    if suffix in kinds.SOURCE_SUFFIXES or suffix == "prisma":
        yield from (f"definition:{name}" for name in syntax.definitions_in(text))
        yield from (f"route:{route}" for route in syntax.routes_in(text))


def _successor(thing: str, arrivals: list[str]) -> str:
    """What took a thing's place in the same file, if that is evident."""
    kind, _colon, name = thing.partition(":")
    if kind == "name" or len(arrivals) > _MAX_RENAME_CANDIDATES:
        return ""
    peers = [other.partition(":")[2] for other in arrivals if other.startswith(f"{kind}:")]
    if kind == "port":
        return peers[0] if len(peers) == 1 else ""
    best = process.extractOne(name, peers, scorer=fuzz.ratio, processor=str.lower, score_cutoff=60)
    return best[0] if best else ""
