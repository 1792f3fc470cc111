"""One notion of a word for text in any script, shared by the index and by queries."""

import unicodedata

from memtend.patterns import regex

# Scripts without spaces, with their punctuation, symbols and emoji: each character is a token.
UNSPACED = "\xa0-\xbf\u0e00-\u0e7f\u2000-\U0010ffff"

_UNSPACED_RUN = regex(f"([{UNSPACED}]+)")
_WIDE = "\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff0b"
_HAS_VARIANT = regex(f"[{_WIDE}\u0130\u0300-\u036f]")
_VARIANT = regex(f"[{_WIDE}]+|.[\u0300-\u036f]+")
_SHARP = regex(r"#(?<=[a-z]#)(?![a-z0-9])")


def regular(text: str) -> str:
    """Full-width letters and loose accents in their usual form. Lower-casing the result keeps its length."""
    if text.isascii() or not _HAS_VARIANT.search(text):
        return text
    return _VARIANT.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text).replace("\u0130", "I")


def tokens(text: str) -> str:
    """Text as FTS5's `ascii` tokenizer should see it. A Chinese word is then a phrase of characters."""
    text = _SHARP.sub("sharp ", regular(text).lower().replace("++", "plusplus "))
    if text.isascii():
        return text
    pieces = _UNSPACED_RUN.split(text)
    pieces[1::2] = map(" ".join, pieces[1::2])
    return " ".join(pieces)
