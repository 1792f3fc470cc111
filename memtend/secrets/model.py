"""A secret, and what only stands in for one."""

import re
from typing import NamedTuple

from memtend.patterns import regex


class Secret(NamedTuple):
    kind: str
    """`key`, `password`, `account`, `phone`, `id` or `name`."""
    start: int
    end: int


_PLACEHOLDER = regex(
    r"^&[a-z_]+\.|^[<{\[($%@/.~-]+[A-Za-z_{(/]|^[\W_]+$|x{3}|\*{3}|\.\.\.|your|example|placeholder|change.?me|redacted|dummy"
    r"|^(?:null|none|true|false)$|\benv\b|environ|://|\w[(\[<]|^\w+\$?\{|_here$",
    re.I,
)
_ORDINARY_WORDS = frozenset(
    re.findall(
        r"\w+",
        "password passwd secret string str text optional required empty hashed hash bcrypt scrypt argon"
        " varchar"
        " stored same see ask none unset unknown bytes secretstr boolean value input user username name email"
        " account login the use uses set reset never not from via read must only your kept keep in admin_user"
        " number any pass pwd undefined nil provided generated encrypted plain plaintext unique github oauth"
        " hidden strong written chosen random unsafe enough simple public hashlib passlib vault keychain",
    )
)


def is_placeholder(value: str) -> bool:
    return value.lower() in _ORDINARY_WORDS or _PLACEHOLDER.search(value) is not None
