"""Unique names."""

from collections.abc import Iterable


class Names:
    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._last_suffix = dict.fromkeys(taken, 1)

    def claim(self, wanted: str) -> str:
        """`wanted` if it is free, and otherwise that with a number."""
        name = wanted
        while name in self._last_suffix:
            self._last_suffix[wanted] += 1
            name = f"{wanted}_{self._last_suffix[wanted]}"
        self._last_suffix[name] = 1
        return name

    def copy(self) -> "Names":
        return Names(self._last_suffix)
