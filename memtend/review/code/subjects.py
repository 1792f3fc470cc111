"""The subjects of the project's commits, indexed by word: they tell what work was done."""

import re
from collections import defaultdict
from typing import NamedTuple

from memtend.git import Git
from memtend.review.words import words_of

_KEPT_PER_WORD = 40
_NOT_WORK = re.compile(
    r"(?:docs?|chore|wip|revert|merge)\b|.*(?:memory|记忆|\b(?:plan|todo|spec)\b|计划)", re.I
)


class Subject(NamedTuple):
    commit: str
    time: int
    text: str


class Subjects:
    def __init__(self, git: Git | None) -> None:
        self._by_word: dict[str, list[Subject]] = defaultdict(list)
        for line in git.text("log", "--no-merges", "--format=%H %ct %s").split("\n") if git else ():
            commit, time, text = (*line.split(" ", 2), "")[:3]
            for word in () if _NOT_WORK.match(text) else words_of(text):
                if len(self._by_word[word]) < _KEPT_PER_WORD:
                    self._by_word[word].append(Subject(commit, int(time), text))

    def about(self, words: set[str], after: float) -> Subject | None:
        """The later commit whose subject has the most of these words, if that is most of them."""
        lists = sorted(filter(None, map(self._by_word.get, sorted(words))), key=len)
        later = (subject for subjects in lists[:3] for subject in subjects if subject.time > after)
        shared = {subject: len(words & words_of(subject.text)) for subject in later}
        best = max(shared, key=shared.__getitem__, default=None)
        return best if best and shared[best] >= max(3, 0.6 * len(words)) else None
