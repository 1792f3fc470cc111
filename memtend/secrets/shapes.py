"""Secrets that are known by their shape: keys, passwords in URLs, and long numbers."""

import re
from collections.abc import Iterator
from datetime import date

from memtend.patterns import regex
from memtend.secrets.model import Secret, is_placeholder

_TOKENS = {
    "gh": r"[pousr]_[A-Za-z0-9]{20,}+",
    "github_pat_": r"\w{20,}+",
    "glpat-": r"[\w-]{16,}+",
    "sk-": r"[\w-]{16,}+",
    "k_live_": r"\w{12,}+",
    "k_test_": r"\w{12,}+",
    "whsec_": r"\w{20,}+",
    "gsk_": r"\w{30,}+",
    "hf_": r"[A-Za-z0-9]{20,}+",
    "npm_": r"[A-Za-z0-9]{30,}+",
    "pypi-Ag": r"[\w-]{30,}+",
    "xox": r"[abeprs]-[\w-]{10,}+",
    "xai-": r"[A-Za-z0-9]{30,}+",
    "AKIA": r"[A-Z0-9]{16}\b",
    "ASIA": r"[A-Z0-9]{16}\b",
    "AKID": r"[A-Za-z0-9]{13,}+",
    "LTAI": r"[A-Za-z0-9]{12,}+",
    "AIza": r"[\w-]{30,}+",
    "SG.": r"[\w-]{20,30}\.[\w-]{30,}+",
    "eyJ": r"[\w-]{8,2000}+\.eyJ[\w-]{5,}+\.[\w-]{8,}+",
}
_TOKEN_PATTERNS = [
    # The look-behind comes after the literal, or `re` would try it at every position.
    (start, regex(rf"{re.escape(start)}(?<!{edge}{re.escape(start)}){rest}", re.ASCII))
    for start, rest in _TOKENS.items()
    for edge in ["[^sr]" if start.startswith("k_") else r"(?<!\\)[A-Za-z0-9]"]
]
_PEM = regex(r"PRIVATE KEY(?: BLOCK)?-----")
_PEM_LINE = regex(r"(?:\\[rn]|[\s>])*+(?:[-+](?![-+]{3})[ \t>]*+)?(?P<value>[A-Za-z0-9+/=]{4,}+)(?![ \t]+\w)")
_PEM_END = regex(r"-----END [A-Z ]{0,20}PRIVATE KEY")
_PEM_BODY = regex(r"[-+]?+[ \t>]*+(?P<value>[A-Za-z0-9+/=]{4,}+)\s*")
_IN_URL = regex(r"://[^\s:/@]{0,64}+:(?P<value>[^\s/`'\"<>]{3,128})@(?=[\w\[])", re.ASCII)
_WEBHOOK = regex(r"(?:hooks\.slack\.com/services|/bot/v2/hook|/api/webhooks)/(?P<value>[\w/-]{20,}+)")
_LONG_NUMBER = regex(r"[0-9](?<![\w.=/#].)[0-9 -]{9,22}[0-9Xx](?![\w/]|[.-]\w)", re.ASCII)
_MOBILE = regex(r"(?:86[ -]?)?(?P<value>1[3-9]\d(?:\d{8}|([ -])\d{4}\2\d{4}))")
_RESIDENT_ID = regex(r"[1-8]\d{5}((?:19|20)\d\d)(\d\d)(\d\d)\d{3}[\dXx]")
_GROUPED_CARD = regex(r"[3-6]\d{3}(?:[ -]\d{4}){3}(?:[ -]\d{3})?|62\d{14}(?:\d{3})?")


def by_shape(text: str) -> Iterator[Secret]:
    for start, pattern in _TOKEN_PATTERNS:
        if start in text:
            for match in pattern.finditer(text):
                if _is_token(match[0][len(start) :]):
                    yield Secret("key", match.start() - start.startswith("k_"), match.end())
    if "PRIVATE KEY" in text:
        for header in _PEM.finditer(text):
            line = _PEM_LINE.match(text, header.end())
            is_key = line and len(line["value"]) >= 20
            while is_key and line:
                yield Secret("key", *line.span("value"))
                line = _PEM_LINE.match(text, line.end())
        yield from _above_key_ends(text)
    if "://" in text:
        for kind, pattern in (("password", _IN_URL), ("key", _WEBHOOK)):
            for match in pattern.finditer(text):
                if not is_placeholder(match["value"]):
                    yield Secret(kind, *match.span("value"))


def _above_key_ends(text: str) -> Iterator[Secret]:
    """A patch or an excerpt may start inside a private key."""
    floor = 0
    for footer in _PEM_END.finditer(text):
        end = text.rfind("\n", floor, footer.start())
        while end > floor:
            start = max(floor, text.rfind("\n", floor, end) + 1)
            line = _PEM_BODY.fullmatch(text, start, end)
            if line is None:
                break
            yield Secret("key", *line.span("value"))
            end = start - 1
        floor = footer.end()


def _is_token(body: str) -> bool:
    """Unlike `sk-your-key-here` or `sk-learn-compatible-api`."""
    is_words = body.islower() and "-" in body[2:] and not any(map(str.isdigit, body))
    return not is_words and len(set(body[-12:].lower())) > 2 and "your" not in body[:16].lower()


def long_numbers(text: str) -> Iterator[Secret]:
    for match in _LONG_NUMBER.finditer(text):
        start, number = match.start(), match[0]
        if whole := _MOBILE.fullmatch(number):
            yield Secret("phone", start + whole.start("value"), match.end())
        elif _GROUPED_CARD.fullmatch(number) and _passes_luhn(number):
            yield Secret("account", *match.span())
        elif start > 1 and text[start - 1] == "+" and text[start - 2] != "\n" and number.count(" ") > 1:
            yield Secret("phone", start, match.end())
        else:
            for word in re.finditer(r"[0-9Xx]{11,}", number):
                kind = "phone" if _MOBILE.fullmatch(word[0]) else "id" if _is_resident_id(word[0]) else ""
                if kind:
                    yield Secret(kind, start + word.start(), start + word.end())


def _is_resident_id(number: str) -> bool:
    match = _RESIDENT_ID.fullmatch(number)
    try:
        return match is not None and date(*map(int, match.groups())) <= date.today()
    except ValueError:
        return False


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return sum(digits[::2] + [sum(divmod(digit * 2, 10)) for digit in digits[1::2]]) % 10 == 0
