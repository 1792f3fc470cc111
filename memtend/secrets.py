"""Recognising secrets and personal details, so that they can be masked.

Every output passes through here. So a pattern runs only where its literal start is in the text, and
repeats nothing without a bound or a possessive.
"""

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

MASK = "••••••"


@dataclass(frozen=True)
class Secret:
    kind: str
    """`key`, `password`, `account`, `phone`, `id` or `name`."""
    start: int
    end: int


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
    (start, re.compile(rf"{re.escape(start)}(?<!{edge}{re.escape(start)}){rest}", re.ASCII))
    for start, rest in _TOKENS.items()
    for edge in ["[^sr]" if start.startswith("k_") else r"(?<!\\)[A-Za-z0-9]"]
]
_PEM = re.compile(r"PRIVATE KEY(?: BLOCK)?-----")
_PEM_LINE = re.compile(
    r"(?:\\[rn]|[\s>])*+(?:[-+](?![-+]{3})[ \t>]*+)?(?P<value>[A-Za-z0-9+/=]{4,}+)(?![ \t]+\w)"
)
_IN_URL = re.compile(r"://[^\s:/@]{0,64}+:(?P<value>[^\s/`'\"<>]{3,128})@(?=[\w\[])", re.ASCII)
_WEBHOOK = re.compile(r"(?:hooks\.slack\.com/services|/bot/v2/hook|/api/webhooks)/(?P<value>[\w/-]{20,}+)")
_LONG_NUMBER = re.compile(r"[0-9](?<![\w.=/#].)[0-9 -]{9,22}[0-9Xx](?![\w/]|[.-]\w)", re.ASCII)
_MOBILE = re.compile(r"(?:86[ -]?)?(?P<value>1[3-9]\d(?:\d{8}|([ -])\d{4}\2\d{4}))")
_RESIDENT_ID = re.compile(r"[1-8]\d{5}((?:19|20)\d\d)(\d\d)(\d\d)\d{3}[\dXx]")
_GROUPED_CARD = re.compile(r"[3-6]\d{3}(?:[ -]\d{4}){3}(?:[ -]\d{3})?|62\d{14}(?:\d{3})?")

_LABELS = {
    "password": ("password", "passwd", "passphrase", "passcode", "pwd", "_pass", "密码", "密碼", "口令"),
    "key": (
        *(
            "secret",
            "token",
            "apikey",
            "api key",
            "api_key",
            "api-key",
            "access_key",
            "accesskey",
            "access key",
        ),
        *(
            "private_key",
            "appkey",
            "app_key",
            "key=",
            "bearer",
            "basic ",
            "密钥",
            "秘钥",
            "私钥",
            "令牌",
            "授权码",
        ),
    ),
    "account": (
        *(
            "username",
            "user name",
            "account",
            "login",
            "账号",
            "帐号",
            "账户",
            "帐户",
            "用户名",
            "微信号",
            "qq",
        ),
        *("卡号", "card number", "iban"),
    ),
    "phone": ("phone", "mobile", "tel:", "call ", "whatsapp", "手机", "电话", "联系方式"),
    "id": ("身份证", "护照", "社保号", "passport", "ssn", "social security", "id number", "national id"),
}
_SUFFIX = r"(?:[_ -]?(?:key|id|number|no\.?|name|base)|号码|号)?(?: ?[(（][^()（）\n]{1,20}[)）])?"
_AFTER_LABEL = re.compile(
    rf"{_SUFFIX}(?P<close>[*`'\"\\]{{0,3}}+)(?P<gap>[ \t\u3000]{{0,8}}+)"
    r"(?:(?P<sign>[:：=|](?!=)|=>|:=)|(?P<word>(?:is|was|(?:已?[改设]置?|[统默][一认]|均|都)?[是为成])(?:[:：])?))?"
    r"[* \t\u3000]{0,10}+\\?(?P<quote>[`'\"“「])?(?P<value>[!#-&(-+\--\[\]-_a-{}~]{3,200}+)",
    re.I,
)
_FOR_WHAT = re.compile(r" (?:for|of|on|to)(?: [\w.-]{1,30}){1,4}?(?= is |[:=])", re.ASCII)
_PHONE = re.compile(r"[^\d\n+(]{0,16}+(?P<value>\+?\(?\d[\d ().-]{5,18}\d)(?![\w.]\w)", re.ASCII)
_CARD = re.compile(r"\d[\d -]{8,24}\d")
_PLACEHOLDER = re.compile(
    r"^[<{\[($%@/.~-]+[A-Za-z_{(/]|^[\W_]+$|x{3}|\*{3}|\.\.\.|your|example|placeholder|change.?me|redacted|dummy"
    r"|^(?:null|none|true|false)$|\benv\b|environ|://|\w[(\[<]|^\w+\$?\{|_here$",
    re.I,
)
_CODE_NAME = re.compile(r"[A-Z]+(?:_[A-Z0-9]+)+|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|[\w.-]+/[\w./-]*|[A-Za-z_-]+")
_TECHNICAL = re.compile(
    r"(?:sha|md|aes|rsa|utf|base|argon|pbkdf|oauth|hs|rs|u?int|v|ed|scram-sha)-?[\d.]+\w{0,2}|[\d.]+[a-z]{1,5}"
    r"|\d{1,3}(?:[-~.]\d{1,3})+|\d{4}-\d\d-\d\d|1password",
    re.I,
)
_ORDINARY_WORDS = frozenset(
    re.findall(
        r"\w+",
        "password passwd secret string str text optional required empty hashed hash bcrypt scrypt argon"
        " varchar"
        " stored same see ask none unset unknown bytes secretstr boolean value input user username name email"
        " account login the use uses set reset never not from via read must only your kept keep in admin_user"
        " number any pass pwd undefined nil provided generated encrypted plain plaintext unique github oauth",
    )
)


def find_secrets(text: str, names: Iterable[str] = ()) -> list[Secret]:
    """The secret values in `text`, in order and without overlap. `names` are the user's private names."""
    found = [*_by_shape(text), *_by_label(text), *_numbers(text)]
    if names := tuple(names):
        found += [Secret("name", *match.span()) for match in _names_pattern(names).finditer(text)]
    apart: list[Secret] = []
    for secret in sorted(found, key=lambda secret: (secret.start, -secret.end)):
        if not apart or secret.start >= apart[-1].end:
            apart.append(secret)
        elif secret.end > apart[-1].end:
            apart[-1] = Secret(apart[-1].kind, apart[-1].start, secret.end)
    return apart


def mask(text: str, names: Iterable[str] = ()) -> str:
    """`text` with each secret hidden. Lines keep their number, so a masked diff still parses."""
    pieces, position = [], 0
    for secret in find_secrets(text, names):
        pieces += [text[position : secret.start], MASK]
        position = secret.end
    return "".join([*pieces, text[position:]]) if pieces else text


@functools.lru_cache(maxsize=8)
def _names_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, map(str.strip, names)), key=len, reverse=True)
    whole = (
        "(?<![A-Za-z])" * name[0].isascii() + re.escape(name) + "(?![A-Za-z])" * name[-1].isascii()
        for name in longest_first
    )
    return re.compile("|".join(whole) or "(?!)", re.I)


def _by_shape(text: str) -> Iterator[Secret]:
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
    if "://" in text:
        for kind, pattern in (("password", _IN_URL), ("key", _WEBHOOK)):
            for match in pattern.finditer(text):
                if match["value"].lower() not in _ORDINARY_WORDS and not _PLACEHOLDER.search(match["value"]):
                    yield Secret(kind, *match.span("value"))


def _is_token(body: str) -> bool:
    """Unlike `sk-your-key-here` or `sk-learn-compatible-api`."""
    is_words = body.islower() and "-" in body[2:] and not any(map(str.isdigit, body))
    return not is_words and len(set(body[-12:].lower())) > 2 and "your" not in body[:16].lower()


def _numbers(text: str) -> Iterator[Secret]:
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


def _by_label(text: str) -> Iterator[Secret]:
    # "İ" is the one letter whose lower case is longer, which would shift the offsets.
    lower = text.replace("İ", "I").lower()
    for kind, label in _ASCII_LABELS if text.isascii() else _ALL_LABELS:
        if label in lower:
            start = lower.find(label)
            while start >= 0:
                yield from _labelled(text, kind, label, start)
                start = lower.find(label, start + len(label))


def _labelled(text: str, kind: str, label: str, start: int) -> Iterator[Secret]:
    end = start + len(label.rstrip(" =:"))
    if kind == "phone":
        number = _PHONE.match(text, end)
        if (
            number
            and not text[start - 1 : start].encode(errors="replace").isalpha()
            and _is_phone(number["value"], label)
        ):
            yield Secret(kind, *number.span("value"))
        return
    if kind != "account" and (qualifier := _FOR_WHAT.match(text, end)):
        end = qualifier.end()
    match = _AFTER_LABEL.match(text, end)
    if match is None or (label.isascii() and match.start("value") == match.start("close")):
        return
    value = match["value"].rstrip("*") if match["quote"] else match["value"].rstrip("*.:;)]}")
    if kind == "key":
        value = value.partition("&")[0]
    if not value or _PLACEHOLDER.search(value) or value.lower() in _ORDINARY_WORDS:
        return
    begin = match.start("value")
    if kind == "account" and (card := _CARD.match(text, begin)) and len(card[0]) > len(value):
        value = card[0]
    if _ACCEPTS[kind](value, match, label):
        # "账号/密码：admin/Tr0ub4dor" gives both at once.
        yield Secret(kind, begin, begin + len(value))
        if kind == "account" and (paired := _PAIRED_PASSWORD.match(text, begin + len(value))):
            yield Secret("password", *paired.span("value"))


def _is_phone(value: str, label: str) -> bool:
    digits = sum(map(str.isdigit, value))
    is_other = re.match(r"(?:19|20)\d\d[-.]\d\d?[-.]|\d+(?:\.\d+){3}|\d{3,4} ?- ?\d{3,4}$", value)
    return (
        (10 if label.isascii() else 7) <= digits <= 15
        and not is_other
        and (label != "call " or not value.isdigit())
    )


def _ends_the_clause(match: re.Match[str]) -> bool:
    return _CLAUSE_END.match(match.string, match.end()) is not None


def _is_password(value: str, match: re.Match[str], label: str) -> bool:
    if len(value) < 4 or _TECHNICAL.fullmatch(value):
        return False
    is_stated = bool(match["sign"] or match["word"])
    if not _CODE_NAME.fullmatch(value):
        is_strong = len(value) >= 6 and any(map(str.isdigit, value))
        return is_strong or (is_stated and match["sign"] != "|" and _ends_the_clause(match))
    if "/" in value and not label.isascii():
        return is_stated and "." not in value and any(map(str.isdigit, value))
    # A plain word is a password only where nothing else can be meant.
    if not is_stated or not value.replace("-", "").isalpha() or match["sign"] == "|" or label == "pwd":
        return False
    if match["quote"]:
        return match["quote"] != "`" or not _CAMEL_CASE.fullmatch(value)
    is_prose = match["word"] and label.isascii()
    is_code = _CAMEL_CASE.fullmatch(value) or (match["sign"] == "=" and match["gap"])
    return not is_prose and not is_code and _ends_the_clause(match)


def _is_key(value: str, match: re.Match[str], label: str) -> bool:
    is_stated = match["sign"] or match["word"] or label in ("bearer", "basic ") or not label.isascii()
    shortest = 8 if is_stated and label not in ("key=", "basic ") and match["sign"] != "|" else 20
    if len(value) < shortest or _TECHNICAL.fullmatch(value) or not any(map(str.isalpha, value)):
        return False
    if len(value) >= 30 and "." not in value and len(_CASE_CHANGE.findall(value)) * 5 > len(value):
        return True
    is_name = _CODE_NAME.fullmatch(value) or (len(value) < 16 and not is_stated)
    return not is_name and any(map(str.isdigit, value)) and (bool(is_stated) or value.isalnum())


def _is_account(value: str, match: re.Match[str], label: str) -> bool:
    is_plain_label = label.isascii() and label not in ("username", "user name", "iban", "card number", "qq")
    if value.replace(" ", "").replace("-", "").isdigit():
        return len(value) >= (8 if is_plain_label else 5) and not _TECHNICAL.fullmatch(value)
    if "@" in value[1:]:
        return True
    if not _ACCOUNT.fullmatch(value) or _TECHNICAL.fullmatch(value) or _CAMEL_CASE.fullmatch(value):
        return False
    if _PAIRED_PASSWORD.match(match.string, match.end()) or _NEXT_IS_PASSWORD.match(
        match.string, match.end()
    ):
        return True
    if not (match["word"] or match["sign"] in (":", "：")) or value.isupper():
        return False
    has_digit = any(map(str.isdigit, value))
    return _ends_the_clause(match) and (
        has_digit or not (is_plain_label or (match["word"] and label.isascii()))
    )


def _is_id(value: str, match: re.Match[str], label: str) -> bool:
    return sum(map(str.isdigit, value)) >= 7 and _ID.fullmatch(value) is not None


_CLAUSE_END = re.compile(r"[`'\"”」]|[ \t]*+(?:[\r\n,，。；、（(）|]|\Z|\\n|密码)")
_CAMEL_CASE = re.compile(r"[A-Za-z][a-z]+(?:[A-Z][a-z]+)+")
_CASE_CHANGE = re.compile(r"[a-z][A-Z0-9]|[A-Z][0-9]|[0-9][a-zA-Z]")
_ACCOUNT = re.compile(r"[A-Za-z][\w-]*(?:\.[a-z]{4,})?(?:/[^/.]*\d[^/.]*)?")
_ID = re.compile(r"[A-Za-z]{0,2}[\d-]+[A-Za-z]?")
_PAIRED_PASSWORD = re.compile(r"`? ?/ ?`?(?P<value>(?=[!-~]{0,40}\d)[!#-&*+\--_a-z]{6,40})")
_NEXT_IS_PASSWORD = re.compile(r"[`'\"]?[ ,，、;；/]{0,3}(?:密码|口令|password[:=])", re.I)
_ACCEPTS: dict[str, Callable[[str, re.Match[str], str], bool]] = {
    "password": _is_password,
    "key": _is_key,
    "account": _is_account,
    "id": _is_id,
}
_ALL_LABELS = [(kind, label) for kind, labels in _LABELS.items() for label in labels]
_ASCII_LABELS = [(kind, label) for kind, label in _ALL_LABELS if label.isascii()]
