"""The terms of a text: its words, and its pairs of Chinese characters."""

import re
import zlib
from array import array
from functools import lru_cache
from itertools import islice

from memtend.patterns import regex
from memtend.text import HAN, fold

Terms = frozenset[int]
"""A pair is its two characters read as one number. A word is a negative checksum, odd if it has a digit."""

_UNSPACED = HAN + "\u3040-\u30ff"
_UNSPACED_RUN = regex(f"([{_UNSPACED}][{_UNSPACED}]*+)")
_WORD = regex(r"\w\w*+(?:\.(?<=[0-9]\.)[0-9]\w*+)*+")
_NEEDS_FOLDING = regex("[\u0300-\u036f\u1100-\u11ff\u3099\u309a０-９Ａ-Ｚａ-ｚｦ-ﾟ]")
_DIGIT = regex(r"\d")
_ENDING = regex(r"(?<=[a-z]{3})(?:ies|ing|ed|es|e|(?<!s)s|y)\Z")
_FILLERS = frozenset(
    re.findall(
        r"\w+",
        "a an and any are as at be been but by can do does for from has have how if in into is it its of on "
        "or s should so such t than that the their them then there these they this to was we were what when "
        "where which while will with you your e g i _",
    )
)
_WORDS_REMEMBERED = 12_000
# A Chinese word is about two pairs.
PAIR_WEIGHT = 0.55


class _WordTerms(dict[str, int]):
    """0 for a filler. A dictionary answers in half the time of `lru_cache`."""

    def __missing__(self, word: str) -> int:
        if len(self) > _WORDS_REMEMBERED:
            self.clear()
        ending = word[-1] in "sgdey" and _ENDING.search(word, len(word) - 3)
        stem = word[: ending.start()] if ending else word
        has_digit = not stem.isalpha() and _DIGIT.search(stem) is not None
        term = 0 if word in _FILLERS else -2 * (1 + (zlib.crc32(stem.encode()) >> 3)) + has_digit
        self[word] = term
        return term


_word_term = _WordTerms().__getitem__


@lru_cache(512)
def folded(text: str) -> str:
    """Like `fold`, but for punctuation. That is several times faster on Chinese."""
    return text.casefold() if text.isascii() or not _NEEDS_FOLDING.search(text) else fold(text)


def terms_of(text: str) -> Terms:
    text = folded(text)
    pieces = [text] if text.isascii() else _UNSPACED_RUN.split(text)
    terms = set(map(_word_term, _WORD.findall(" ".join(pieces[::2]))))
    terms.discard(0)
    if len(pieces) > 1:
        # The pairs that start at even places, then those at odd ones.
        pairs = [run[:-1] + run[1:] if len(run) % 2 else run + run[1:-1] for run in pieces[1::2]]
        terms.update(array("I", "".join(pairs).encode("utf-16-le")))
    return frozenset(terms)


def words_in(terms: Terms) -> float:
    """About how many words these terms make."""
    words = len([term for term in terms if term < 0])
    return words + (len(terms) - words) * PAIR_WEIGHT


def latin(terms: Terms) -> Terms:
    return frozenset([term for term in terms if term < 0])


def has_pairs(terms: Terms, least: int) -> bool:
    return any(islice((term for term in terms if term > 0), least - 1, None))


def are_numbers(terms: Terms) -> bool:
    """Whether each is a word with a digit in it."""
    return max(terms, default=-1) < 0 and all(term % 2 for term in terms)
