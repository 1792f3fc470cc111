"""Bytes to text and back, keeping the form in which the file was saved."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend.errors import BadInputError, RefusedError
from memtend.i18n import _
from memtend.patterns import regex

MAX_FILE_BYTES = 8 * 1024 * 1024
MAX_LINE_CHARACTERS = 100_000

_BOMS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))
_LEGACY_ENCODINGS = ["gb18030", "cp1252", "cp932", "big5"]
_NON_ASCII_RUN = regex(rb"[\x80-\xff]{2,}")


class Form(NamedTuple):
    """How a file stores its text."""

    encoding: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        try:
            return self.bom + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            cause = _("The file is saved as {encoding}, which cannot hold “{text}”.").format(
                encoding=self.encoding, text=error.object[error.start : error.end]
            )
            raise RefusedError(
                "unencodable", cause, _("Use other words, or save the file as UTF-8.")
            ) from error


def decode(raw: bytes, name: str) -> tuple[str, Form]:
    """The text of a file. Encoding it with the form gives `raw` again, byte for byte."""
    check_size(len(raw), name)
    for form in _likely_forms(raw):
        try:
            text = raw[len(form.bom) :].decode(form.encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text and (form.encoding == "utf-8" or form.encode(text) == raw):
            _check_line_length(text, name)
            return text, form
    cause = _("{file} was skipped: it is damaged, or not text in a known encoding.").format(file=name)
    raise BadInputError("undecodable", cause, _("Save it as UTF-8."))


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        cause = _("{file} was skipped: it is larger than {limit} MiB.").format(
            file=name, limit=MAX_FILE_BYTES >> 20
        )
        raise BadInputError("too_large", cause, _("Split it into smaller files."))


def _check_line_length(text: str, name: str) -> None:
    if len(text) > MAX_LINE_CHARACTERS and max(map(len, re.split("[\r\n]", text))) > MAX_LINE_CHARACTERS:
        cause = _("{file} was skipped: a line is longer than {limit} characters.")
        raise BadInputError(
            "line_too_long", cause.format(file=name, limit=MAX_LINE_CHARACTERS), _("Break that line up.")
        )


def _likely_forms(raw: bytes) -> Iterator[Form]:
    for bom, encoding in _BOMS:
        if raw.startswith(bom):
            yield Form(encoding, bom)
            return
    if b"\0" not in raw:
        yield Form()
        yield from _legacy_forms(raw)
    elif b"\n\0" in raw or b"\0\n" in raw:
        yield from _detect(raw, ["utf_16_le", "utf_16_be"])


def _legacy_forms(raw: bytes) -> list[Form]:
    lenient = raw.decode("utf-8", "replace")
    damaged = lenient.count("\ufffd")
    if len(lenient) - len(lenient.encode("ascii", "ignore")) > 3 * damaged:
        # UTF-8 with a few bad bytes: another encoding would garble all of it.
        return []
    # Detection is unsure on short files. Chinese has its high bytes in runs, and Western text has not.
    high_bytes = len(raw) - len(raw.decode("ascii", "ignore"))
    in_runs = sum(map(len, _NON_ASCII_RUN.findall(raw)))
    if in_runs * 2 <= high_bytes:
        return [Form("cp1252"), *_detect(raw, _LEGACY_ENCODINGS)]
    if raw.decode("gb2312", "replace").count("\ufffd") * 10 <= high_bytes:
        return [Form("gb18030"), *_detect(raw, _LEGACY_ENCODINGS)]
    return _detect(raw, _LEGACY_ENCODINGS)


def _detect(raw: bytes, encodings: list[str]) -> list[Form]:
    from charset_normalizer import from_bytes

    return [Form(match.encoding) for match in from_bytes(raw, cp_isolation=encodings)]
