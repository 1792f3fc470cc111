"""A name is given as one of the project's own, and no code has it."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz, process

from memtend.i18n import _
from memtend.patterns import regex
from memtend.review.case import Case, neighbours
from memtend.review.claims import Claim, Mention
from memtend.review.code import kinds, syntax
from memtend.review.code.patches import DISTINCTIVE
from memtend.review.model import Level
from memtend.review.rule import ClaimRule, Flag, claim_flag
from memtend.review.tense import Tense
from memtend.review.whereabouts import named_files
from memtend.review.words import whole
from memtend.store.model import Entry

_LEADING_NAME = regex(r"[*| ]*(?:`|\*\*)([A-Za-z_]\w+)(?:[(=][^`]*)?(?:`|(?<=[A-Z])\*\*)")
_PATTERN = regex(r"xxx|^(?:my|foo|some|your)[A-Z_]|case$|name$|-", re.I)
# The settings of common tools, which work without the code naming them.
_FOREIGN = regex(
    r"(?:NODE|NPM|PYTHON|PIP|UV|RUST|CARGO|C?GO|JAVA|ANDROID|GIT|GITHUB|GH|DOCKER|COMPOSE|AWS|XDG|LC|LD|CUDA|HF"
    r"|CLAUDE|HTTPS?|NO|ALL)_"
)
_NEIGHBOURS = 3
_ALIKE = 86


def find(case: Case, claim: Claim) -> Iterator[Flag]:
    if not case.files.source_suffixes:
        return
    spans = {re.split("[(=]", span[1])[0] for span in claim.code_spans}
    for mention in claim.names:
        name = mention.text
        is_marked = name in spans or (f"**{name}**" in claim.text and name.isupper())
        if not is_marked or not DISTINCTIVE.fullmatch(name) or _PATTERN.search(name) or _FOREIGN.match(name):
            continue
        if claim.tense is not Tense.PRESENT or claim.denies(mention.offset):
            continue
        if _exists(case, name) or case.past.removal("name", name):
            continue
        if evidence := _why_ours(case, claim, name):
            yield _flag(claim, mention, evidence)


def _why_ours(case: Case, claim: Claim, name: str) -> str:
    """Evidence that the name is meant as the project's own, and is not a library's or a tool's."""
    if not name.isupper() and (home := _home(case, claim)):
        return _("It is not in {path}, nor in any other code.").format(path=home)
    defined = case.files.definitions
    known = _known_neighbours(case, claim.entry) if _leads(claim.entry) == name else []
    if len(known) < 2:
        known = sorted({other.text for other in claim.names if other.quoted and other.text in defined})
        known = [other for other in known if _style(other) == _style(name)]
    if len(known) > 1:
        return _("The code has those beside it: {names}.").format(names=", ".join(known))
    for other, score, _index in process.extract(name, defined.keys(), scorer=fuzz.ratio, score_cutoff=70):
        # Settings are often read under a prefix that the code spells apart.
        is_part = other in name and DISTINCTIVE.fullmatch(other)
        if is_part and case.files.holds(name.replace(other, "") + '"'):
            return ""
        is_alike = score >= _ALIKE or is_part
        if is_alike and _style(other) == _style(name) and not whole(other).search(claim.entry.text):
            return _("{path} has: {tasks}.").format(path=defined[other], tasks=other)
    return ""


def _style(name: str) -> tuple[bool, bool, bool]:
    return name.isupper(), name[0].isupper(), "_" in name.strip("_")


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
    names = [name for other in neighbours(entry, _NEIGHBOURS) if (name := _leads(other))]
    return names if all(_exists(case, name) for name in names) else []


def _flag(claim: Claim, mention: Mention, evidence: str) -> Flag:
    message = _("{name} is not in the code.").format(name=mention.text)
    return claim_flag(claim, mention.offset, Level.WARNING, message, evidence, old=mention.text)


RULE = ClaimRule("name-unknown", find)
