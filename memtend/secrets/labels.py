"""Secrets that are known by the label before them, such as `password:` or 密码."""

import re
from collections.abc import Callable, Iterator

from memtend.patterns import regex
from memtend.secrets.model import Secret, is_placeholder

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
_AFTER_LABEL = regex(
    rf"{_SUFFIX}(?P<close>[*`'\"\\]{{0,3}}+)(?P<gap>[ \t\u3000]{{0,8}}+)"
    r"(?:(?P<sign>[:：=|](?!=)|=>|:=)|(?P<word>(?:is|was|(?:已?[改设]置?|[统默][一认]|均|都)?[是为成])(?:[:：])?))?"
    r"[* \t\u3000]{0,10}+\\?(?P<quote>[`'\"“「])?(?P<value>[!#-&(-+\--\[\]-_a-{}~]{3,200}+)",
    re.I,
)
_FOR_WHAT = regex(r" (?:for|of|on|to)(?: [\w.-]{1,30}){1,4}?(?= is |[:=])", re.ASCII)
_PHONE = regex(r"[^\d\n+(]{0,16}+(?P<value>\+?\(?\d[\d ().-]{5,18}\d)(?![\w.]\w)", re.ASCII)
_CARD = regex(r"\d[\d -]{8,24}\d")
_CODE_NAME = regex(r"[A-Z]+(?:_[A-Z0-9]+)+|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|[\w.-]+/[\w./-]*|[A-Za-z_-]+")
_TECHNICAL = regex(
    r"(?:sha|md|aes|rsa|utf|base|argon|pbkdf|oauth|hs|rs|u?int|v|ed|scram-sha)-?[\d.]+\w{0,2}|[\d.]+[a-z]{1,5}"
    r"|\d{1,3}(?:[-~.]\d{1,3})+|\d{4}-\d\d-\d\d|1password",
    re.I,
)
_CLAUSE_END = regex(r"[`'\"”」]|[ \t]*+(?:[\r\n,，。；、（(）|]|\Z|\\n|密码)")
_GOES_ON = regex(r"\.|[ \t]*+(?:[^\x00-\x7f]|[-;]|(?:for|on|in|at|and|until)\b)")
_INFLECTED = regex(r"(?:ed|ing|[ai]ble|ive|ly|ent|ant|ory|ary|al|ect|ic|id|[^s]s|ure|ate)$")
_CAMEL_CASE = regex(r"[A-Za-z][a-z]+(?:[A-Z][a-z]+)+")
_CASE_CHANGE = regex(r"[a-z][A-Z0-9]|[A-Z][0-9]|[0-9][a-zA-Z]")
_ACCOUNT = regex(r"[A-Za-z][\w-]*(?:\.[a-z]{4,})?(?:/[^/.]*\d[^/.]*)?")
_ID = regex(r"[A-Za-z]{0,2}[\d-]+[A-Za-z]?")
_PAIRED_PASSWORD = regex(r"`? ?/ ?`?(?P<value>(?=[!-~]{0,40}\d)[!#-&*+\--_a-z]{6,40})")
_NEXT_IS_PASSWORD = regex(r"[`'\"]?[ ,，、;；/]{0,3}(?:密码|口令|password[:=])", re.I)
_MYSQL_PASSWORD = regex(r"\bmysql\w{0,5} [^\n`|]{0,200}?(?<= )-p['\"]?(?P<value>[!#-&(-_a-{}~]{4,200}+)")
_ALL_LABELS = [(kind, label) for kind, labels in _LABELS.items() for label in labels]
_ASCII_LABELS = [(kind, label) for kind, label in _ALL_LABELS if label.isascii()]


def by_label(text: str) -> Iterator[Secret]:
    # "İ" is the one letter whose lower case is longer, which would shift the offsets.
    lower = text.replace("İ", "I").lower()
    if "mysql" in lower:
        found = _MYSQL_PASSWORD.finditer(text)
        yield from (Secret("password", *m.span("value")) for m in found if not is_placeholder(m["value"]))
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
    if not value or is_placeholder(value) or "..." in match["value"]:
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
    if _CAMEL_CASE.fullmatch(value) or (match["sign"] == "=" and match["gap"]):
        return False
    # A list shows entries without their backticks, and must mask the same words.
    is_odd = len(value) >= 6 and not _INFLECTED.search(value)
    if is_odd and _GOES_ON.match(match.string, match.start("value") + len(value)):
        return True
    return _ends_the_clause(match) and (is_odd or not (match["word"] and label.isascii()))


def _is_key(value: str, match: re.Match[str], label: str) -> bool:
    is_stated = match["sign"] or match["word"] or label in ("bearer", "basic ") or not label.isascii()
    shortest = 8 if is_stated and label not in ("key=", "basic ") and match["sign"] != "|" else 20
    if match["sign"] == "|" and _CASE_CHANGE.search(value) and not value.islower():
        shortest = 12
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


_ACCEPTS: dict[str, Callable[[str, re.Match[str], str], bool]] = {
    "password": _is_password,
    "key": _is_key,
    "account": _is_account,
    "id": _is_id,
}
