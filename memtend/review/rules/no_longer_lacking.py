"""The entry says that the project lacks something, such as tests, and it has been added since."""

import re
from collections.abc import Iterator

from memtend.i18n import _
from memtend.patterns import regex
from memtend.review.case import Case, scope_of
from memtend.review.claims import Claim
from memtend.review.code import kinds
from memtend.review.model import Level
from memtend.review.rule import ClaimRule, Flag, claim_flag

_DENIAL = regex(
    r"\b(?:no|not have(?: any)?|lacks?) (?P<english>(?:[\w/-]++,? (?!for\b|in\b)){0,6}[\w/-]*+)"
    r"|(?:没有|无|缺少|未(?:配置|引入|编写))(?P<chinese>[^，。；,;（(]{1,16})",
    re.I | re.ASCII,
)
# What may be lacked, and the paths that show it.
_THINGS = [
    (regex(rf"(?<![a-z])(?:{words})(?![a-z])", re.I), regex(paths, re.I))
    for words, paths in {
        r"tests|test (?:suite|framework|infra\w*|runner|file|script|command)s?|testing|测试|单测": (
            r"(?:^|/)test_[^/]+\.py$|[._](?:test|spec)\.\w+$|[a-z](?-i:Tests?)\.\w+$"
        ),
        r"ci|github actions|持续集成": r"^(?:\.github/workflows/|\.gitlab-ci\.yml$|\.circleci/|jenkinsfile$)",
        r"linters?|linting|eslint": r"(?:^|/)\.?(?:eslint(?:rc|\.config)|biome\.json|ruff\.toml|golangci)",
        r"docker(?:file)?": r"(?:^|/)dockerfile$",
        r"readme": r"^readme\.",
        r"typescript": r"(?:^|/)tsconfig\.json$",
        r"backend|后端": r"^(?:backend|server)/",
    }.items()
]
_OF_A_PART = regex(r"\bfor\b|[:：]", re.I)
_A_RULE = regex(
    r"\b(?:if|when|unless|never|must|should|don't|do not|need\w*|merg\w*)\b"
    r"|若|如果|禁止|不[得要许能]|必须|无[需法关]",
    re.I,
)


def find(case: Case, claim: Claim) -> Iterator[Flag]:
    scope = scope_of(claim.entry)
    for denial in () if claim.fenced else _DENIAL.finditer(claim.text):
        for words, paths in _THINGS:
            named = words.search(denial["english"] or denial["chinese"] or "")
            commit = case.code_behind(claim.entry) if named and not _A_RULE.search(claim.text) else None
            if not named or not commit:
                continue
            there = {path for path in filter(paths.search, case.files.paths.files) if path.startswith(scope)}
            # Where a language had some already, the entry speaks of a part that we cannot tell.
            older = set(map(kinds.suffix_of, there.difference(case.earlier.added_since(commit))))
            there = {path for path in there if kinds.suffix_of(path) not in older}
            if there and not (older and _OF_A_PART.search(claim.text)):
                message = _("The project seems to have this now: {thing}.").format(thing=named[0])
                evidence = _("{thing} did not exist when this was written in {commit}, and does now.")
                evidence = evidence.format(thing=min(there), commit=commit[:10])
                yield claim_flag(claim, denial.start(), Level.WARNING, message, evidence, old=named[0])


RULE = ClaimRule("no-longer-lacking", find)
