"""The ops that a graph can have, and the decorators that define them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from caffe_parser.diagnostics import did_you_mean
from caffe_parser.graph.attributes import BadOp
from caffe_parser.graph.definition import OpDefinition, Trait
from caffe_parser.graph.shape import broadcast

Function = TypeVar("Function", bound=Callable[..., Any])


class Registry(dict[str, OpDefinition]):
    """Definitions by op type. Each graph has its own, so graphs with different plugins can live side by side.

    `more` gives further definitions, and is called only when a type is missed.
    """

    def __init__(self, ops: Mapping[str, OpDefinition] = {}, more: Callable[[], Mapping[str, OpDefinition]] = dict):
        super().__init__(ops)
        self._more = more

    def __missing__(self, op_type: str) -> OpDefinition:
        self.update({**self._more(), **self})
        if op_type not in self:
            raise BadOp(f"no op `{op_type}` is defined; {did_you_mean(str(op_type), self)}")
        return self[op_type]

    def defines(self, *op_types: str, **facts: Any) -> Callable[[Function], Function]:
        """Define ops by their shape rule, which returns one shape, or a list of them for several outputs.

        Positional parameters are the input ports: `Shape | None` is optional and `*x` is any number. Keyword-only
        parameters are the attributes; a port that shares a name with one ends in `_`. `facts` are the fields of
        `OpDefinition`.
        """

        def register(rule: Function) -> Function:
            self.update({op_type: OpDefinition(op_type, rule, **facts) for op_type in op_types})
            return rule

        return register

    def elementwise(self, op_type: str, traits: Trait = Trait.NONE, **facts: Any) -> Callable[[Function], Function]:
        """Define an op by its kernel alone. Its inputs are broadcast together."""

        def register(kernel: Function) -> Function:
            defining = self.defines(
                op_type, declaration=kernel, kernel=kernel, traits=traits | Trait.ELEMENTWISE, **facts
            )
            defining(lambda *shapes, **_: broadcast(*shapes))
            return kernel

        return register

    def computes(self, *op_types: str) -> Callable[[Function], Function]:
        """Give ops their NumPy kernel, `kernel(*inputs, **attributes)`. It returns an array, or a list of them."""
        return self._sets(op_types, "kernel")

    def composes(self, *op_types: str) -> Callable[[Function], Function]:
        """Give ops a kernel that runs on values too. A target with no form of its own for the op expands it."""
        for op_type in op_types:
            self[op_type].is_composite = True
        return self.computes(*op_types)

    def probes(self, op_type: str) -> Callable[[Function], Function]:
        """`probe(rng, attributes, shapes, count)` gives arrays by port, with `count` objects to be found."""
        return self._sets([op_type], "probe")

    def _sets(self, op_types: Any, field: str) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            for op_type in op_types:
                setattr(self[op_type], field, function)
            return function

        return register
