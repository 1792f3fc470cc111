"""Replacing ranges of a text and nothing else."""

from collections.abc import Iterable
from typing import NamedTuple


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


def apply_splices(text: str, splices: Iterable[Splice], offset: int = 0) -> str:
    """`offset` is where `text` starts in the text that the splices count in. Overlapping ranges join."""
    pieces, position = [], 0
    for start, end, replacement in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[position : max(position, start - offset)], replacement]
        position = max(position, end - offset)
    return "".join([*pieces, text[position:]])
