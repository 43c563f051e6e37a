"""Seeded predictions for a detector's last layer. In noise it finds little, which leaves its settings untried."""

from collections.abc import Iterator, Mapping

import numpy as np

from caffe_parser.graph import FLOAT, HALF, Array, Edge, Node

_COUNTS = (32, 512)  # of objects: so few that the threshold decides, and so many that the limits do


def probes(node: Node, arrays: Mapping[Edge, Array]) -> Iterator[dict[Edge, Array]]:
    """Values to take the place of some of the node's inputs, in their shapes. Most ops have none."""
    shapes = {port: arrays[x].shape for port, x in node.inputs.items() if x and x in arrays}
    rng = np.random.default_rng(0)
    for made in (node.op.probe(rng, node.attrs, shapes, count) for count in _COUNTS) if node.op.probe else ():
        # Rounded, so that a model in float16 is given the same numbers.
        yield {x: made[port].astype(HALF).astype(FLOAT) for port, x in node.inputs.items() if x and port in made}
