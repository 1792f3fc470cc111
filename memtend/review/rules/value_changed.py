"""The entry gives, in any words, a value that a commit has since replaced by another."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator

from memtend.i18n import _
from memtend.review.case import Case
from memtend.review.claims import Claim
from memtend.review.code import syntax
from memtend.review.code.past import Past, Removal
from memtend.review.code.patches import DISTINCTIVE
from memtend.review.model import Level
from memtend.review.rule import ClaimRule, Flag, cite, claim_flag
from memtend.review.whereabouts import named_files
from memtend.review.words import whole, words_of

_VALUE = re.compile(
    r"(?<![\w./:@-])(?:(\d+(?:\.\d+)*)(?:(?:ms|s|px|[KMG]B)\b|(?![\w./-]\w|\w))|([\w@][\w./:@-]*\w))",
    re.ASCII,
)
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[_-]")
_SAYS_LITTLE = words_of("default max min num count value size ms seconds sec const")
_MOST_PER_VALUE = 50


@functools.lru_cache(maxsize=1)
def _by_old_value(past: Past) -> dict[str, list[tuple[str, Removal]]]:
    changes: dict[str, list[tuple[str, Removal]]] = defaultdict(list)
    for setting in reversed(past.names("value")):
        name, _sign, value = setting.partition("=")
        if len(changes[value]) < _MOST_PER_VALUE and (removal := past.removal("value", setting)):
            changes[value].append((name, removal))
    return dict(changes)


def find(case: Case, claim: Claim) -> Iterator[Flag]:
    changes = _by_old_value(case.past)
    for match in _VALUE.finditer(claim.text) if changes else ():
        value = match[1] or match[2]
        if value not in changes or not claim.asserts or claim.denies(match.start()):
            continue
        for name, removal in changes[value]:
            if not _is_about(case, claim, match, name, removal):
                continue
            current = {now for key, now in syntax.settings_in(case.files.text(removal.path)) if key == name}
            now = removal.successor if removal.successor in current else min(current, default="")
            if not now or value in current or whole(now).search(claim.entry.text):
                continue
            spots = (
                spot for spot in case.files.find(name, [removal.path]) if now in spot.text.replace("_", "")
            )
            spot = next(spots, None)
            evidence = _("{commit} changed it in {path}.").format(commit=cite(removal), path=removal.path)
            yield claim_flag(
                claim,
                match.start(),
                Level.WARNING,
                _("{name} is {now} in the code, not {stated}.").format(name=name, now=now, stated=value),
                f"{evidence} {spot or ''}".strip(),
                old=value,
                new=now,
                excerpt=case.files.excerpt(spot) if spot else None,
            )
            break


def _is_about(case: Case, claim: Claim, match: re.Match[str], name: str, removal: Removal) -> bool:
    """The plainer the value, the more the sentence must have in common with the setting."""
    value = match[1] or match[2]
    nearby = claim.text[max(0, match.start() - 60) : match.end() + 40]
    if DISTINCTIVE.fullmatch(name) and name in nearby:
        return True
    if match[2] and len(value) > 4 and re.search(r"\d|[-_]", value) and "/" not in value.replace("://", ""):
        return not any(not syntax.is_comment(spot.text) for spot in case.files.find(value))
    parts = words_of(_HUMP.sub(" ", name))
    telling, shared = parts - _SAYS_LITTLE, parts & words_of(nearby)
    if (
        not telling
        or not telling <= shared
        or (match[2] and not (claim.is_quoted(match.start()) and value not in name))
    ):
        return False
    if case.was_stated_after(claim.entry, value, removal.time):
        return False
    is_constant = name.isupper() and len(value) > 1
    return (
        is_constant
        or len(shared) > 1
        or len(match[1] or "") > 3
        or removal.path in named_files(case.files, claim)
    )


RULE = ClaimRule("value-changed", find)
