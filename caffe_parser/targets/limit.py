"""What a runtime cannot run, or gets wrong."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from caffe_parser.diagnostics import Diagnostic
from caffe_parser.graph import ComputeGraph, Node

ELSEWHERE = "end the net before it with --outputs, or use --target onnxruntime and run the model there"


class Limit(NamedTuple):
    """It refuses the nodes of these types, or with none of any type, that `when` accepts."""

    op_types: Collection[str]
    when: Callable[[Node], object]
    fault: str  # follows the runtime's name
    way_round: str = ELSEWHERE
    once: bool = False  # every later layer would only repeat it

    def problems(self, graph: ComputeGraph, runtime: str) -> Iterator[Diagnostic]:
        """One for each node that it refuses."""
        for node in graph.nodes:
            if (node.type in self.op_types if self.op_types else node.type != "Const") and self.when(node):
                yield Diagnostic("target-unsupported", f"{runtime} {self.fault}", node.place, self.way_round)
                if self.once:
                    return
