"""Comparing texts by their terms: words, and pairs of Chinese characters. Rare terms weigh more."""

import math
import re
import sys
import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import accumulate, islice
from operator import add
from typing import NamedTuple

from memtend.text import HAN, fold

Terms = frozenset[str]

_UNSPACED = HAN + "\u3040-\u30ff"
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_WORD = re.compile(r"\w+(?:(?<=[0-9])\.[0-9]\w*)*")
_NEEDS_FOLDING = re.compile("[\u0300-\u036f\u1100-\u11ff\u3099\u309a０-９Ａ-Ｚａ-ｚｦ-ﾟ]")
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
_POSTINGS_READ = 400
_WIDTH = 4
_OWN_LISTS = 60_000
_SHARED_LISTS = 1 << 16
_SHORT_POSTINGS = 256
_REMEMBERED = 30_000
_FIRST_UNSPACED = "\u3040"


@lru_cache(10_000)
def _stem(word: str) -> str:
    if word in _FILLERS:
        return ""
    return _ENDING.sub("", word) if word[-1] in "sgdey" else word


def folded(text: str) -> str:
    """Like `fold`, but for punctuation. That is several times faster on Chinese."""
    return text.casefold() if text.isascii() or not _NEEDS_FOLDING.search(text) else fold(text)


def terms_of(text: str) -> Terms:
    text = folded(text)
    pieces = [text] if text.isascii() else _UNSPACED_RUN.split(text)
    terms = set(map(_stem, _WORD.findall(" ".join(pieces[::2]))))
    for run in pieces[1::2]:
        terms.update(map(add, run, run[1:]))
    terms.discard("")
    return frozenset(terms)


def words_in(terms: Terms) -> float:
    """About how many words these terms make."""
    words = sum(map(_FIRST_UNSPACED.__gt__, terms))
    return words + (len(terms) - words) * _PAIR_WEIGHT


def latin(terms: Terms) -> Terms:
    return frozenset(filter(_FIRST_UNSPACED.__gt__, terms))


@lru_cache(256)
def _clauses(text: str) -> list[Terms]:
    return [terms for terms in map(terms_of, _CLAUSE_END.split(text)) if terms]


class TermIndex:
    """Which texts hold each term. Texts are known by number, and added in rising order."""

    def __init__(self, postings: dict[str | int, bytes | bytearray] | None = None) -> None:
        # Packed numbers: lists of them would take several times the memory.
        self.postings = postings or {}

    def _keys(self, terms: Iterable[str]) -> Iterable[str | int]:
        """In a very large store, the terms that come late share a fixed number of lists."""
        postings = self.postings
        if len(postings) < _OWN_LISTS:
            return terms
        return dict.fromkeys([t if t in postings else zlib.crc32(t.encode()) % _SHARED_LISTS for t in terms])

    def add(self, number: int, terms: Terms) -> None:
        packed, postings = number.to_bytes(_WIDTH, sys.byteorder), self.postings
        for term in self._keys(terms):
            held = postings.get(term)
            if held is None:
                postings[term] = packed
            elif len(held) < _SHORT_POSTINGS:
                postings[term] = held + packed
            elif isinstance(held, bytearray):
                held += packed
            else:
                postings[term] = bytearray(held + packed)

    def holders(self, term: str, below: int) -> int:
        (key,) = self._keys((term,))
        held = self.postings.get(key)
        return bisect_left(memoryview(held).cast("I"), below) if held else 0

    def near(
        self, terms: Terms, limit: int, accept: Callable[[int], object] | None = None, share: float = 0.22
    ) -> list[int]:
        """The texts that hold at least a `share` of the rarer terms, best first."""
        lists = sorted(filter(None, map(self.postings.get, self._keys(sorted(terms)))), key=len)
        budget = _WIDTH * (_POSTINGS_READ + 8 * min(len(terms), 50))
        rarer = lists[: bisect_left(list(accumulate(map(len, lists))), budget)]
        least = max(min(2, len(terms) - 2, len(rarer)), share * (len(terms) - len(lists) + len(rarer)))
        if len(rarer) < least:
            return []
        # Most texts are like no other, and the shorter lists are enough to tell.
        longest = max(0, math.ceil(least) - 3)
        hits = Counter(memoryview(b"".join(rarer[: len(rarer) - longest])).cast("I"))
        if max(hits.values(), default=0) + longest < least:
            return []
        hits.update(memoryview(b"".join(rarer[len(rarer) - longest :])).cast("I"))
        ranked = sorted([(count, number) for number, count in hits.items() if count >= least], reverse=True)
        numbers = (number for _count, number in ranked)
        return list(islice(filter(accept, numbers) if accept else numbers, limit))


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


class Scale(dict[str, int]):
    """The weight of each term, by how rare it is among the first `size` texts of an index."""

    def __init__(self, index: TermIndex, size: int) -> None:
        self._index = index
        self.size = size
        self._totals: dict[Terms, int] = {}

    def __missing__(self, term: str) -> int:
        if len(self) > _REMEMBERED:
            self.clear()
        # Versions of one entry share their terms, so a handful of holders is as rare as one.
        rarity = math.log(1 + (self.size + _LEAST_TEXTS) / (self._index.holders(term, self.size) + 4))
        # Whole numbers add up the same in any order, and a set's order changes from run to run.
        self[term] = weight = math.ceil(100 * (rarity if term < _FIRST_UNSPACED else rarity * _PAIR_WEIGHT))
        return weight

    def weigh(self, terms: Iterable[str]) -> int:
        return sum(map(self.__getitem__, terms))

    def _total(self, terms: Terms) -> int:
        if terms not in self._totals:
            if len(self._totals) > _REMEMBERED // 50:
                self._totals.clear()
            self._totals[terms] = self.weigh(terms)
        return self._totals[terms]

    def overlap(self, new: Terms, old: Terms) -> Overlap:
        shared = new & old
        if not shared:
            return Overlap(shared, 0, 0, 0)
        both, of_new, of_old = self.weigh(shared), self._total(new), self._total(old)
        return Overlap(shared, both / of_new, both / of_old, 2 * both / (of_new + of_old))

    def share(self, terms: Terms, other: Terms) -> float:
        """The share of `terms` that `other` holds: cheaper than a whole overlap."""
        return self.weigh(terms & other) / (self._total(terms) or 1)

    def passage_cover(self, terms: Terms, text: str) -> float:
        """The share of `terms` in the best passage of a long text, which may hold anything somewhere."""
        clauses = _clauses(text)
        shared = [clause & terms for clause in clauses]
        best = 0
        for start in (start for start, some in enumerate(shared) if some):
            room = 3 * len(terms) + 10
            held: set[str] = set()
            for position in range(start, len(clauses)):
                held |= shared[position]
                room -= len(clauses[position])
                if room <= 0:
                    break
            best = max(best, self.weigh(held))
        return best / self._total(terms) if best else 0.0
