"""A name is given as one of the project's own, and no code has it."""

import bisect
import re
from collections.abc import Iterator

from memtend.i18n import _
from memtend.review.case import Case
from memtend.review.claims import Claim, Mention
from memtend.review.code import kinds, syntax
from memtend.review.code.patches import DISTINCTIVE
from memtend.review.model import Level
from memtend.review.rule import ClaimRule, Flag, claim_flag
from memtend.review.tense import Tense
from memtend.review.whereabouts import named_files
from memtend.store.model import Entry

_LEADING_NAME = re.compile(r"[*| ]*`([A-Za-z_]\w+)(?:\([^`]*\))?`")
_PATTERN = re.compile(r"xxx|^(?:my|foo|some|your)[A-Z_]|case$|name$|-", re.I)
_NEIGHBOURS = 3


def find(case: Case, claim: Claim) -> Iterator[Flag]:
    spans = {span[1].partition("(")[0] for span in claim.code_spans}
    for mention in claim.names if spans else ():
        name = mention.text
        if name not in spans or name.isupper() or not DISTINCTIVE.fullmatch(name) or _PATTERN.search(name):
            continue
        if claim.tense is not Tense.PRESENT or claim.denies(mention.offset):
            continue
        home = _home(case, claim)
        if not (home or _leads(claim.entry) == name) or (home and name in case.files.text(home)):
            continue
        if _exists(case, name) or case.past.removal("name", name):
            continue
        if home:
            yield _flag(claim, mention, _("It is not in {path}, nor in any other code.").format(path=home))
        elif len(known := _known_neighbours(case, claim.entry)) > 1:
            yield _flag(
                claim, mention, _("The code has those beside it: {names}.").format(names=", ".join(known))
            )


def _exists(case: Case, name: str) -> bool:
    return name in case.files.stems or bool(case.files.paths.ending_in(name)) or case.files.holds(name)


def _home(case: Case, claim: Claim) -> str:
    """The one source file that the sentence speaks of."""
    named = named_files(case.files, claim) if len(claim.paths) == 1 else []
    is_source = named and kinds.suffix_of(named[0]) in kinds.SOURCE_SUFFIXES
    return named[0] if is_source and syntax.has_definition(case.files.text(named[0])) else ""


def _leads(entry: Entry) -> str:
    match = _LEADING_NAME.match(entry.text)
    return match[1] if match else ""


def _known_neighbours(case: Case, entry: Entry) -> list[str]:
    """The names that lead the entries around this one, if the code has them all."""
    entries = entry.document.entries
    at = bisect.bisect_left(entries, entry.start, key=lambda other: other.start)
    around = entries[max(0, at - _NEIGHBOURS) : at] + entries[at + 1 : at + 1 + _NEIGHBOURS]
    names = [name for other in around if other.headings == entry.headings and (name := _leads(other))]
    return names if all(_exists(case, name) for name in names) else []


def _flag(claim: Claim, mention: Mention, evidence: str) -> Flag:
    message = _("{name} is not in the code.").format(name=mention.text)
    return claim_flag(claim, mention.offset, Level.WARNING, message, evidence, old=mention.text)


RULE = ClaimRule("name-unknown", find)
