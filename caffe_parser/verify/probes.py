"""Seeded predictions for a detector's last layer. In noise it finds little, which leaves its settings untried."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
from numpy.random import Generator

from caffe_parser.graph import Array, Edge, Node

_COUNTS = (32, 512)  # of objects: so few that the threshold decides, and so many that the limits do
_CLUSTER = 4  # neighbouring priors that see one object, for NMS to choose among


def probes(node: Node, arrays: Mapping[Edge, Array]) -> Iterator[dict[Edge, Array]]:
    """Values to take the place of some of the node's inputs, in their shapes. Most ops have none."""
    if make := _MAKERS.get(node.type):
        rng = np.random.default_rng(0)
        for count in _COUNTS:
            # Rounded, so that a model in float16 is given the same numbers.
            yield {x: y.astype(np.float16).astype(np.float32) for x, y in make(rng, node, arrays, count).items()}


def _single_shot(rng: Generator, node: Node, arrays: Mapping[Edge, Array], count: int) -> dict[Edge, Array]:
    def offsets(shape: tuple[int, ...]) -> Array:
        return rng.uniform(-1, 1, shape) * (0.1 if node.attrs["variance_encoded_in_target"] else 1)

    def objectness(shape: tuple[int, ...]) -> Array:
        return np.asarray(rng.uniform(0.5, 4, shape) * node.attrs["objectness_score"])

    def scores(shape: tuple[int, ...]) -> Array:
        threshold = max(node.attrs["confidence_threshold"], 0)
        values = threshold * rng.uniform(0.5, 1, shape).reshape(shape[0], -1, node.attrs["num_classes"])
        batch, priors, classes = values.shape
        # The last maps have few priors, and need as many objects as the first.
        places = (priors - priors ** rng.random((count, 1)) + np.arange(_CLUSTER)).astype(np.intp).clip(0, priors - 1)
        images, labels = (rng.integers(size, size=(count, 1)) for size in (batch, classes))
        values[images, places, labels] = threshold + rng.random(places.shape) ** 4
        return np.asarray(values.reshape(shape))

    makers = {"loc": offsets, "conf": scores, "arm_conf": objectness, "arm_loc": offsets}
    return {x: makers[port](arrays[x].shape) for port, x in node.inputs.items() if port in makers and x in arrays and x}


def _yolo(rng: Generator, node: Node, arrays: Mapping[Edge, Array], count: int) -> dict[Edge, Array]:
    def logits(shape: tuple[int, ...]) -> Array:
        fields = rng.uniform(-1, 1, shape).reshape(-1, 5 + node.attrs["num_classes"], *shape[2:])
        objectness = fields[:, 4]
        objectness += np.where(rng.random(objectness.shape) * objectness.size < count, 6 * objectness, -8)
        fields[:, 5:] = rng.normal(0, 4, fields[:, 5:].shape)
        return np.asarray(fields.reshape(shape))

    return {x: logits(arrays[x].shape) for x in node.operands if x in arrays}


_MAKERS: dict[str, Callable[[Generator, Node, Mapping[Edge, Array], int], dict[Edge, Array]]] = {
    "DetectionOutput": _single_shot,
    "YoloDetectionOutput": _yolo,
}
