"""A value that is computed when it is first asked for."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

_Value = TypeVar("_Value")


class cached(Generic[_Value]):
    """Like `functools.cached_property`, whose one lock per class makes threads wait for each other in 3.11.

    Two threads may both compute the value, but both get the one that was ready first.
    """

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> _Value:
        if instance is None:
            return cast(_Value, self)
        value: _Value = instance.__dict__.setdefault(self._name, self._compute(instance))
        return value
