"""The entry calls something unfinished, and a later log or the code shows it done."""

import re
from collections.abc import Iterator

from memtend.i18n import _
from memtend.review.case import Case
from memtend.review.claims import Claim
from memtend.review.code import kinds, syntax
from memtend.review.code.patches import DISTINCTIVE
from memtend.review.model import Excerpt, Level
from memtend.review.news import DONE, UNDONE
from memtend.review.rule import ClaimRule, Flag, quote
from memtend.review.tense import Tense
from memtend.review.whereabouts import named_files
from memtend.review.words import words_of
from memtend.store.model import Entry
from memtend.text import one_line

_TO_MAKE = re.compile(
    r"\b(?:create|add|write|implement|build|not (?:yet )?(?:been )?(?:implemented|written|created)|exist)\b|创建|新建|新增|添加|编写|实现",
    re.I,
)
_UNCOMMITTED = re.compile(r"未提交|待提交|uncommitted|not (?:yet )?(?:been )?committed", re.I)
_GENERAL_RULE = re.compile(
    r"\b(?:never|always|must|if|when|before|don't|do not)\b|禁止|必须|不要|如果|若", re.I
)


def find(case: Case, claim: Claim) -> Iterator[Flag]:
    wording = UNDONE.search(claim.text)
    is_listed = (
        claim.context is Tense.PLANNED and claim.tense is Tense.PLANNED and not DONE.search(claim.text)
    )
    if claim.fenced or not (wording or is_listed) or _GENERAL_RULE.search(claim.text) or "~~" in claim.text:
        return
    words = wording[0] if wording else ""
    subject = words_of(UNDONE.sub(" ", claim.text)) - words_of("add implement write create fix")
    for report in case.news.completions_of(subject) if wording else ():
        if case.is_later(report.entry, "", claim.entry, words):
            evidence = f"{report.entry.file}:{report.line}: {one_line(report.text).lstrip('-* ')}"
            yield _flag(claim, evidence, report.entry.file, quote(report.entry, report.line), report.entry)
            return
    if _TO_MAKE.search(claim.text) or _UNCOMMITTED.search(claim.text):
        yield from _made_since(case, claim, words)


def _made_since(case: Case, claim: Claim, words: str) -> Iterator[Flag]:
    """A file or definition that the sentence names, and that did not exist when it was written."""
    files, git = case.files, case.project.git
    wanted = [(path, "") for path in named_files(files, claim) if kinds.is_code(path)]
    for name in {mention.text for mention in claim.names if DISTINCTIVE.fullmatch(mention.text)}:
        defining = (spot for spot in files.find(name) if name in syntax.definitions_in(spot.text))
        wanted += [(spot.path, name) for spot in [next(defining, None)] if spot]
    since = case.stated_since(claim.entry, words) if wanted else None
    if since is None or since.commit is None:
        return
    for path, name in sorted(wanted):
        if name:
            existed = git.read(
                "grep",
                "-l",
                "-I",
                "--no-textconv",
                "-wF",
                "-e",
                name,
                since.commit,
                "--",
                ":!*.md",
                ok=(0, 1, 128),
                GIT_LITERAL_PATHSPECS="0",
            )
        else:
            existed = git.read("ls-tree", since.commit, "--", path)
        added = "" if existed else git.text("log", "-1", "--format=%h", f"{since.commit}..HEAD", "--", path)
        if added:
            evidence = _("{thing} did not exist when this was written in {commit}, and does now.")
            thing = f"{name} ({path})" if name else path
            yield _flag(claim, evidence.format(thing=thing, commit=since.commit[:10]), name or path)
            return


def _flag(
    claim: Claim, evidence: str, key: str, excerpt: Excerpt | None = None, other: Entry | None = None
) -> Flag:
    return Flag(
        claim.entry,
        Level.WARNING,
        _("This is written as unfinished, but seems to be done."),
        evidence,
        _("Overwrite it with what holds now, or remove it."),
        key,
        claim.line_of(len(claim.text) - len(claim.text.lstrip())),
        other,
        excerpt,
    )


RULE = ClaimRule("pending-settled", find)
