"""Op names that GE takes."""

import re

from caffe_parser.graph import ComputeGraph, Names, Node

# A colon would cut an edge's text, and parts of atc name files after ops.
_UNFIT = re.compile(r"[^A-Za-z0-9./_-]|\.(?=\.)")
_RESERVED = ("Node_Output",)  # the op that GE adds for the graph's outputs


def fit(name: str) -> str:
    return _UNFIT.sub("_", name) or "_"


def op_names(graph: ComputeGraph) -> tuple[dict[Node, str], Names]:
    """Each node's name in GE, and the names thus taken. Inputs choose first, then names that need no change."""
    inputs = {value.producer: blob for blob, value in graph.inputs.items()}
    others = {node: node.name for node in graph.nodes if node not in inputs}
    taken, names = Names(_RESERVED), {}
    for wishes in (inputs, others):
        for node, wish in sorted(wishes.items(), key=lambda item: fit(item[1]) != item[1]):
            names[node] = taken.claim(fit(wish))
    return names, taken
