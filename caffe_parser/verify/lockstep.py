"""Running the reference and a candidate side by side, so that neither has to keep its values."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain

from caffe_parser.graph import Array, ComputeGraph, Edge, Node
from caffe_parser.verify.candidate import Candidate, possible_names
from caffe_parser.verify.reference import array_of, nodes_between, stepping


class Lockstep:
    """One run of both. `arrays` has the reference's values that are still needed, and a caller may change them."""

    def __init__(self, graph: ComputeGraph, inputs: Mapping[Edge, Array], candidate: Candidate) -> None:
        self.arrays, self._candidate = dict(inputs), candidate
        self.output_names: dict[Edge, list[str]] = {}
        for name, value in graph.outputs.items():
            self.output_names.setdefault(value, []).append(name)
        needed = set(nodes_between(inputs, self.output_names))
        self.nodes = [node for node in graph.nodes if node in needed]
        self.readers = Counter(x for node in self.nodes for x in node.operands)

    def __iter__(self) -> Iterator[tuple[Node, dict[Edge, dict[str, Array]]]]:
        """Each node once it has run, and for each of its values, the candidate's that may stand for it, by name."""
        sources = [value.producer for value in self.output_names if not value.producer.inputs]
        wanted = {
            node: {y: self._names(y) for y in node.outputs.values() if self.readers[y] or y in self.output_names}
            for node in (*sources, *self.nodes)
        }
        shown = self._candidate.show([name for step in wanted.values() for names in step.values() for name in names])
        for node in chain(sources, stepping(self.nodes, self.arrays)):
            step = {y: {name: self._alike(y, next(shown)) for name in names} for y, names in wanted[node].items()}
            yield node, step
            step.clear()  # whoever still has it must not keep the arrays in memory

    def _names(self, value: Edge) -> list[str]:
        outputs = self._candidate.outputs
        if value in self.output_names:
            return list(dict.fromkeys(outputs[name] for name in self.output_names[value] if name in outputs))
        names = possible_names(value, self._candidate.has_our_names, self._candidate.is_int8)
        return [name for name in names if name in self._candidate.names]

    def _alike(self, value: Edge, actual: Array) -> Array:
        return self._candidate.alike(array_of(value, self.arrays), actual)


class Frontier:
    """The candidate's values that agreed, for as long as a later one may have to be computed from them."""

    def __init__(self, inputs: Mapping[Edge, Array], readers: Counter[Edge]) -> None:
        self.arrays, self._inputs, self._holds = dict(inputs), inputs, Counter(readers)
        self._open: dict[Node, set[Edge]] = {}  # the outputs of each node that did not agree and are still needed

    def pass_node(self, node: Node) -> None:
        """Call once its outputs have been judged, and those that agree are in `arrays`."""
        self._open[node] = {y for y in node.outputs.values() if y not in self.arrays and self._holds[y]}
        ended, unread = [] if self._open[node] else [node], [y for y in node.outputs.values() if not self._holds[y]]
        while ended or unread:
            if ended:
                operands = ended.pop().operands
                self._holds.subtract(operands)
                unread += {x for x in operands if not self._holds[x]}
            elif (value := unread.pop()) in self._open.get(value.producer, ()):
                self._open[value.producer].remove(value)
                ended += [] if self._open[value.producer] else [value.producer]
            elif value not in self._inputs:
                self.arrays.pop(value, None)
