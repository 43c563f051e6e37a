"""A table of the functions that say our ops in a target's."""

from collections.abc import Callable
from typing import Any, NamedTuple

from caffe_parser.graph import Node
from caffe_parser.graph.registry import Function


class Mapper(NamedTuple):
    function: Callable[..., Any]
    since: int = 0
    when: Callable[[Node], object] | None = None


class Mappers(dict[str, list[Mapper]]):
    """Each op's mappers. Of those that serve, the last is used."""

    def maps(
        self, *op_types: str, since: int = 0, when: Callable[[Node], object] | None = None
    ) -> Callable[[Function], Function]:
        """Register `map(g, *inputs, **attributes)`, from the opset `since` on and for the nodes that `when` accepts."""

        def register(function: Function) -> Function:
            for op_type in op_types:
                self.setdefault(op_type, []).append(Mapper(function, since, when))
            return function

        return register

    def overridden(self, other: "Mappers") -> "Mappers":
        """A table in which the other's mappers win wherever they serve."""
        return Mappers({name: [*self.get(name, ()), *other.get(name, ())] for name in (*self, *other)})

    def find(self, node: Node, opset: int = 0) -> Callable[..., Any] | None:
        serving = (mapper for mapper in reversed(self.get(node.type, [])) if mapper.since <= opset)
        return next((mapper.function for mapper in serving if mapper.when is None or mapper.when(node)), None)
