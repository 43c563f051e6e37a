"""Seeded inputs. One that holds indices, boxes or markers gets values that suit the op that reads it."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from caffe_parser.diagnostics import ConversionError, Diagnostic
from caffe_parser.graph import Array, ComputeGraph, Edge, Node, Shape
from caffe_parser.graph.shape import show
from caffe_parser.verify.candidate import PASSING_ON

# Tried in turn, until the net responds: most take the first, a logarithm the second, some only pixels.
RANGES = ((-1.0, 1.0), (0.0, 1.0), (-128.0, 128.0))

# Pixels as they are, and with the mean subtracted. They are the largest values that most nets meet.
PICTURE_RANGES = ((0.0, 255.0), (-128.0, 128.0))

_MOST_ELEMENTS = 1 << 28

Sizes = Mapping[str, tuple[int, ...]]  # of a node's ports


def noise(
    graph: ComputeGraph,
    names: Iterable[str],
    shapes: Mapping[Edge, Shape],
    span: tuple[float, float],
    *,
    as_picture: bool = False,
) -> dict[str, tuple[Array, str]]:
    """Values for these inputs, and what they are in words."""
    readers, inputs = _special_readers(graph), {}
    named_after: dict[str, list[Node]] = defaultdict(list)
    for node in graph.nodes:
        named_after[node.name.rpartition("/")[0]].append(node)
    for name in names:
        value, rng = graph.inputs[name], np.random.default_rng(zlib.crc32(name.encode(errors="replace")))
        shape = _sizes(shapes[value])
        if math.prod(shape) > _MOST_ELEMENTS:
            message = f"`{name}` is {show(shape)}, past the limit of {_MOST_ELEMENTS:,} values of noise"
            raise ConversionError(Diagnostic("too-large", message, value.producer.place, "use a smaller --input-shape"))
        if value in readers:
            node, port = readers[value]
            sizes = {port: _sizes(shapes[x]) for port, x in (node.inputs | node.outputs).items() if x}
            values = np.resize(_SPECIAL[node.type, port](rng, node, sizes), shape)
            words = f"seeded values that suit `{port}` of layer `{node.place.layer}`"
        else:
            centre, reach = _before_preprocessing(named_after[value.producer.name], value)
            if as_picture:  # pixels go in as they are, unless --scale says that they have more than 8 bits
                centre, reach = 0, max(reach / 255, 1)
            low, high = (centre + reach * end for end in span)
            values = low + (high - low) * (_patches(rng, shape) if as_picture else rng.random(shape))
            words = f"{'a seeded picture' if as_picture else 'seeded noise'} from {low:.3g} to {high:.3g}"
        inputs[name] = np.asarray(values, np.float32), words
    return inputs


def _patches(rng: Generator, shape: tuple[int, ...]) -> Array:
    """Light and dark patches of every size, from 0 to 1. A net responds far more to their edges than to noise."""
    values = rng.standard_normal(shape, np.float32)
    for level in range(1, max(shape[-2:]).bit_length() - 1) if len(shape) > 2 else ():
        rows, columns = (np.arange(size) >> level for size in shape[-2:])
        values += rng.standard_normal((rows[-1] + 1, columns[-1] + 1), np.float32)[rows][:, columns]
    return np.asarray(0.5 + (values - values.mean()) / (values.std() or 1)).clip(0, 1)


def _sizes(shape: Shape) -> tuple[int, ...]:
    return tuple(dim if isinstance(dim, int) else 1 for dim in shape)  # 1 where only a run can tell


def _special_readers(graph: ComputeGraph) -> dict[Edge, tuple[Node, str]]:
    """For each input that needs special values, the first node and port that read it as such."""
    sources = {value: value for value in graph.inputs.values()}
    readers: dict[Edge, tuple[Node, str]] = {}
    for node in graph.nodes:
        for port, operand in node.inputs.items():
            if operand in sources and (node.type, port) in _SPECIAL:
                readers.setdefault(sources[operand], (node, port))
        if node.type in PASSING_ON and node.operands[0] in sources:
            sources |= dict.fromkeys(node.outputs.values(), sources[node.operands[0]])
    return readers


def _before_preprocessing(named_after: Sequence[Node], value: Edge) -> tuple[float, float]:
    """The centre and reach of values that a built-in --mean and --scale would not flatten."""
    steps = {node.type: node for node in named_after if node.place == value.producer.place}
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
