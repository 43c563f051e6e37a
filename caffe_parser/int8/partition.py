"""Sets that are joined step by step."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Partition(Generic[Item]):
    """At first each item is in a set of its own."""

    def __init__(self) -> None:
        self._leaders: dict[Item, Item] = {}

    def leader(self, item: Item) -> Item:
        """The item that stands for its set."""
        path = []
        while item in self._leaders:
            path.append(item)
            item = self._leaders[item]
        self._leaders.update(dict.fromkeys(path, item))
        return item

    def join(self, items: Sequence[Item]) -> None:
        """Make one set of theirs."""
        first, *others = dict.fromkeys(map(self.leader, items))
        self._leaders.update(dict.fromkeys(others, first))

    def parts(self, items: Iterable[Item]) -> list[list[Item]]:
        """These items, by their sets."""
        parts: dict[Item, list[Item]] = {}
        for item in items:
            parts.setdefault(self.leader(item), []).append(item)
        return list(parts.values())
