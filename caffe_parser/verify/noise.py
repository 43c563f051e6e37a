"""Seeded inputs. One that holds indices, boxes or markers gets values that suit the op that reads it."""

import math
import zlib
from collections.abc import Callable, Iterator, Mapping

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from caffe_parser.diagnostics import ConversionError, Diagnostic
from caffe_parser.graph import Array, ComputeGraph, Edge, Node, Shape
from caffe_parser.graph.shape import show
from caffe_parser.verify.candidate import PASSING_ON

# Tried in turn, until the net responds: most take the first, a logarithm the second, some only pixels.
RANGES = ((-1.0, 1.0), (0.0, 1.0), (-128.0, 128.0))

_MOST_ELEMENTS = 1 << 28

Sizes = Mapping[str, tuple[int, ...]]  # of a node's ports


def noise(graph: ComputeGraph, name: str, shapes: Mapping[Edge, Shape], span: tuple[float, float]) -> tuple[Array, str]:
    """Values for an input, and what they are in words."""
    value, rng = graph.inputs[name], np.random.default_rng(zlib.crc32(name.encode(errors="replace")))
    shape = _sizes(shapes[value])
    if math.prod(shape) > _MOST_ELEMENTS:
        message = f"`{name}` is {show(shape)}, past the limit of {_MOST_ELEMENTS:,} values of noise"
        raise ConversionError(Diagnostic("too-large", message, value.producer.place, "use a smaller --input-shape"))
    for node, port in _readers(graph, value):
        if special := _SPECIAL.get((node.type, port)):
            sizes = {port: _sizes(shapes[x]) for port, x in (node.inputs | node.outputs).items() if x}
            values = np.asarray(special(rng, node, sizes), np.float32)
            return np.resize(values, shape), f"seeded values that suit `{port}` of layer `{node.place.layer}`"
    centre, reach = _before_preprocessing(graph, value)
    low, high = (centre + reach * end for end in span)
    return np.asarray(rng.uniform(low, high, shape), np.float32), f"seeded noise from {low:.3g} to {high:.3g}"


def _sizes(shape: Shape) -> tuple[int, ...]:
    return tuple(dim if isinstance(dim, int) else 1 for dim in shape)  # 1 where only a run can tell


def _readers(graph: ComputeGraph, value: Edge) -> Iterator[tuple[Node, str]]:
    same = {value}
    for node in graph.nodes:
        for port, operand in node.inputs.items():
            if operand in same:
                yield node, port
                same.update(node.outputs.values() if node.type in PASSING_ON else ())


def _before_preprocessing(graph: ComputeGraph, value: Edge) -> tuple[float, float]:
    """The centre and reach of values that a built-in --mean and --scale would not flatten."""
    steps = {
        node.type: node
        for node in graph.nodes
        if node.name.startswith(f"{value.producer.name}/") and node.place == value.producer.place
    }
    bias = steps["Bias"].operands[1].constant if "Bias" in steps else None
    mean = -float(bias.numpy().mean()) if bias else 0.0
    scale = abs(steps["Power"].attrs["scale"]) if "Power" in steps else 1.0
    return mean, max(abs(mean), 1 / (scale or 1))


def _corners(rng: Generator, count: int, width: float, height: float) -> Array:
    """Rows of (x1, y1, x2, y2)."""
    starts = rng.uniform(0, 0.6, (count, 2))
    return np.asarray(np.hstack([starts, starts + rng.uniform(0.1, 0.4, (count, 2))]) * (width, height, width, height))


def _regions(rng: Generator, node: Node, sizes: Sizes) -> Array:
    scale = node.attrs.get("spatial_scale") or node.attrs["spatial_scale_h"]
    (batch, _, height, width), count = sizes["x"], sizes["rois"][0]
    return np.column_stack([np.arange(count) % batch, _corners(rng, count, width / scale, height / scale)])


def _priors(rng: Generator, node: Node, sizes: Sizes) -> Array:
    count = math.prod(sizes["priors"][2:]) // 4
    return np.stack([_corners(rng, count, 1, 1), np.tile([0.1, 0.1, 0.2, 0.2], (count, 1))])[: sizes["priors"][1]]


def _image_info(rng: Generator, node: Node, sizes: Sizes) -> list[float]:
    return [size * node.attrs["feat_stride"] for size in sizes["cls_prob"][2:]] + [1] * (
        math.prod(sizes["im_info"]) - 2
    )


def _markers(rng: Generator, node: Node, sizes: Sizes) -> Array:
    """Mostly 1. A sequence begins with 0, unless it is given a state to begin from."""
    markers = rng.random(sizes["cont"]) < 0.85
    markers[0] = "h_0" in sizes or "c_prev" in sizes
    return markers


def _ends(rng: Generator, node: Node, sizes: Sizes) -> Array:
    """1 from the second step to each sequence's end. The first sequence is the longest."""
    steps, batch = sizes["cont"]
    step = np.arange(steps)[:, None]
    return (step > 0) & (step < steps - np.arange(batch) % steps)


def _mask(rng: Generator, node: Node, sizes: Sizes) -> Array:
    planes, count = math.prod(sizes["mask"][:2]), math.prod(sizes["mask"][2:])
    places = math.prod(sizes["y"][2:])
    return np.stack([rng.choice(places, count, replace=count > places) for _ in range(planes)])


_SPECIAL: dict[tuple[str, str], Callable[[Generator, Node, Sizes], ArrayLike]] = {
    ("BatchReindex", "indices"): lambda rng, node, sizes: rng.integers(sizes["x"][0], size=sizes["indices"]),
    ("CTCBestPath", "cont"): _ends,
    ("DetectionOutput", "priors"): _priors,
    ("Embed", "x"): lambda rng, node, sizes: rng.integers(sizes["table"][0], size=sizes["x"]),
    ("Filter", "selector"): lambda rng, node, sizes: [1, 0, 1],
    ("RegionProposal", "im_info"): _image_info,
    ("ReverseTime", "lengths"): lambda rng, node, sizes: sizes["x"][0] - np.arange(sizes["x"][1]) % sizes["x"][0],
    ("Unpooling", "mask"): _mask,
    **{(op, "cont"): _markers for op in ("LSTM", "LSTMUnit", "RNN")},
    **{(op, "rois"): _regions for op in ("PositionSensitivePooling", "ROIAlignAverage", "ROIAlignGrid", "ROIPooling")},
}
