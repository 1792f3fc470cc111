"""A well-known library is given as part of the stack, and neither a manifest nor any code names it."""

import functools
import re
from collections.abc import Iterator

from memtend.i18n import _
from memtend.review.case import Case
from memtend.review.claims import Claim
from memtend.review.code.files import Files
from memtend.review.code.libraries import MANIFESTS, trace_of
from memtend.review.model import Level
from memtend.review.rule import ClaimRule, Flag, claim_flag
from memtend.review.tense import Tense

_WORD = re.compile(r"(?:(?:react|vue|framer|element) )?(?:hook )?[a-z][\w-]*+(?:\.js|\.io)?", re.I | re.ASCII)
_STACK = re.compile(
    r"stack|dependenc|technolog|librar|framework|architecture|\bus(?:es?|ing)\b|\bbuilt (?:on|with)"
    r"|database|数据库|技术|依赖|框架|架构|基于|使用|采用",
    re.I,
)
_A_CHOICE = re.compile(r"\b(?:or|like|if|similar|compatible|style)\b|或|类似|兼容|风格", re.I)


@functools.lru_cache(maxsize=256)
def _is_named(files: Files, library: str) -> bool:
    trace = re.compile(trace_of(library), re.I)
    return any(map(trace.search, files.code)) or any(files.search(trace, tests=True))


def find(case: Case, claim: Claim) -> Iterator[Flag]:
    files = case.files
    for word in _WORD.finditer(claim.text) if files.dependencies else ():
        library = word[0].lower().replace(" ", "-")
        if library not in MANIFESTS or claim.tense is not Tense.PRESENT or claim.denies(word.start()):
            continue
        if claim.fenced or _A_CHOICE.search(claim.text):
            continue
        listing = (path for path, _found in files.dependencies if path.lower().endswith(MANIFESTS[library]))
        path = next(listing, None)
        is_stack = _STACK.search(" ".join((claim.text, claim.entry.lead_in, *claim.entry.headings)))
        if path and is_stack and not _is_named(files, library):
            message = _("{name} is not in the code.").format(name=word[0])
            evidence = _("It is not in {path}, nor in any other code.").format(path=path)
            yield claim_flag(claim, word.start(), Level.WARNING, message, evidence, old=word[0])


RULE = ClaimRule("package-unknown", find)
