"""The error at each layer along the net, over all the samples, and the layers that add most to it."""

from collections.abc import Mapping
from typing import NamedTuple

from caffe_parser.diagnostics import Place
from caffe_parser.graph import ComputeGraph, Edge, Node
from caffe_parser.verify.candidate import is_foldable
from caffe_parser.verify.decisions import is_decision
from caffe_parser.verify.difference import Difference, Energy

_EXACT = Energy().snr


class BlobError(NamedTuple):
    """The error in one blob, from the inputs on. Layers that were folded together go by the first of them."""

    node: Node
    blob: str
    snr: float
    snr_before: float  # the lowest of the nearest blobs before it that could be compared

    @property
    def place(self) -> Place:
        """Of the layer."""
        return self.node.place

    @property
    def added(self) -> float:
        """The noise that the layer adds, as a share of the signal."""
        return float(10 ** (-self.snr / 10) - 10 ** (-self.snr_before / 10))

    def __str__(self) -> str:
        before = "exact" if self.snr_before == _EXACT else f"{self.snr_before:.1f} dB"
        return f"layer `{self.place.layer}`: {before} before it, {self.snr:.1f} dB after"


class LayerErrors:
    """Sums up the comparisons of many runs."""

    def __init__(self, graph: ComputeGraph) -> None:
        self._graph, self._energies = graph, dict[tuple[Edge, str], Energy]()

    def add(self, blobs: Mapping[tuple[Edge, str], Difference]) -> None:
        """Count one run. A blob goes by the reference's value and the model's name for it."""
        for key, difference in blobs.items():
            if difference.energy and not is_decision(key[0]):
                self._energies[key] = difference.energy.plus(self._energies.get(key, Energy()))

    def best(self) -> dict[Edge, str]:
        """The model's name for each value. Of a blob's versions, a name stands for the nearest."""
        names, taken = dict[Edge, str](), set[str]()
        for value, name in sorted(self._energies, key=lambda key: -self._energies[key].snr):
            if value not in names and name not in taken:
                names[value] = name
                taken.add(name)
        return names

    def along_the_net(self) -> list[BlobError]:
        """In the order in which the layers run."""
        errors, names, known, heads = [], self.best(), dict[Edge, float](), dict[Edge, Node]()
        for node in self._graph.nodes:
            before = min((known[x] for x in node.data if x in known), default=_EXACT)
            head = heads.get(node.operands[0], node) if node.inputs and is_foldable(node) else node
            for value in node.outputs.values() if node.inputs else ():
                if value in names:
                    known[value] = self._energies[value, names[value]].snr
                    errors.append(BlobError(head, value.name, known[value], before))
                else:
                    known[value], heads[value] = before, head
        return errors
