"""Comparing texts by their terms: words, and pairs of Chinese characters. Rare terms weigh more."""

import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from memtend.text import HAN, fold

Terms = frozenset[str]

_UNSPACED = HAN + "\u3040-\u30ff"
_WORD = re.compile(rf"\d+(?:\.\d+)+|[^\W{_UNSPACED}]+")
_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|ing|ed|es|e|(?<!s)s|y)\Z")
_CLAUSE_END = re.compile(r"\n(?=\s*(?:[-*+|#\n]|\d+[.)]))|[。；;]|\. ")
_FILLERS = frozenset(
    re.findall(
        r"\w+",
        "a an and any are as at be been but by can do does for from has have how if in into is it its of on "
        "or s should so such t than that the their them then there these they this to was we were what when "
        "where which while will with you your e g i _",
    )
)
# A Chinese word is about two pairs.
_PAIR_WEIGHT = 0.55
# A small store says little about which terms are rare, so it is taken for part of a larger one.
_LEAST_TEXTS = 40
_MOST_POSTINGS = 600
_FIRST_UNSPACED = "\u3040"


@lru_cache(50_000)
def _stem(word: str) -> str:
    return "" if word in _FILLERS else _ENDING.sub("", word)


def terms_of(text: str) -> Terms:
    text = fold(text)
    terms = set(map(_stem, _WORD.findall(text)))
    terms.discard("")
    if not text.isascii():
        terms.update(_PAIR.findall(text))
    return frozenset(terms)


def words_in(terms: Iterable[str]) -> float:
    """About how many words these terms make."""
    return sum(1 if term < _FIRST_UNSPACED else _PAIR_WEIGHT for term in terms)


def latin(terms: Terms) -> Terms:
    return frozenset(term for term in terms if term < _FIRST_UNSPACED)


@lru_cache(256)
def _clauses(text: str) -> list[Terms]:
    return [terms for terms in map(terms_of, _CLAUSE_END.split(text)) if terms]


class TermIndex:
    """Which texts hold each term. Texts are known by number."""

    def __init__(self, postings: dict[str, bytearray] | None = None, size: int = 0) -> None:
        # Packed numbers: lists of them would take eight times the memory.
        self.postings = postings or {}
        self.size = size

    def add(self, number: int, terms: Terms) -> None:
        packed, postings = number.to_bytes(4, sys.byteorder), self.postings
        for term in terms:
            if term in postings:
                postings[term] += packed
            else:
                postings[term] = bytearray(packed)
        self.size += 1

    def near(self, terms: Terms, limit: int, accept: Callable[[int], object] | None = None) -> list[int]:
        """The texts that share most of the rarer terms, best first."""
        lists = sorted(filter(None, map(self.postings.get, sorted(terms))), key=len)
        hits: Counter[int] = Counter()
        budget, probed = 4 * _MOST_POSTINGS, 0
        for postings in lists:
            if len(postings) > budget:
                break
            budget -= len(postings) // 2
            hits.update(memoryview(postings).cast("I"))
            probed += 1
        least = max(min(2, len(terms) - 2, probed), probed // 6)
        ranked = sorted(((count, number) for number, count in hits.items() if count >= least), reverse=True)
        found = []
        for _count, number in ranked:
            if accept is None or accept(number):
                found.append(number)
                if len(found) == limit:
                    break
        return found


class Overlap(NamedTuple):
    """How a newer text and an older one compare. The shares run from 0 to 1."""

    shared: Terms
    cover: float
    """The share of the newer text that the older one holds."""
    kept: float
    """The share of the older text that the newer one holds."""
    alike: float

    @property
    def words(self) -> float:
        return words_in(self.shared)


class Scale(dict[str, float]):
    """The weight of each term, by how rare it is in an index now."""

    def __init__(self, index: TermIndex) -> None:
        self._index = index

    def __missing__(self, term: str) -> float:
        holders = len(self._index.postings.get(term, b"")) // 4
        # Versions of one entry share their terms, so a handful of holders is as rare as one.
        weight = math.log(1 + (self._index.size + _LEAST_TEXTS) / (holders + 4))
        self[term] = weight = weight if term < _FIRST_UNSPACED else weight * _PAIR_WEIGHT
        return weight

    def weigh(self, terms: Iterable[str]) -> float:
        # An exact sum does not depend on the order of a set, which changes from run to run.
        return math.fsum(map(self.__getitem__, terms))

    def overlap(self, new: Terms, old: Terms) -> Overlap:
        shared = new & old
        if not shared:
            return Overlap(shared, 0, 0, 0)
        both, of_new, of_old = self.weigh(shared), self.weigh(new), self.weigh(old)
        return Overlap(shared, both / of_new, both / of_old, 2 * both / (of_new + of_old))

    def passage_cover(self, terms: Terms, text: str) -> float:
        """The share of `terms` in the best passage of a long text, which may hold anything somewhere."""
        clauses = _clauses(text)
        shared = [clause & terms for clause in clauses]
        best = 0.0
        for start in (start for start, some in enumerate(shared) if some):
            room = 4 * len(terms) + 20
            held: set[str] = set()
            for position in range(start, len(clauses)):
                held |= shared[position]
                room -= len(clauses[position])
                if room <= 0:
                    break
            best = max(best, self.weigh(held))
        return best / self.weigh(terms) if best else 0.0
