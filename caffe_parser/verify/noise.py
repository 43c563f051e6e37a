"""Seeded inputs. One that holds indices, boxes or markers gets values that suit the op that reads it."""

import math
import zlib
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.random import Generator

from caffe_parser.diagnostics import ConversionError, Diagnostic
from caffe_parser.graph import Array, ComputeGraph, Edge, Node, Shape, Trait
from caffe_parser.graph.compute_graph import Preprocessing
from caffe_parser.graph.shape import show, smallest

# Tried in turn, until the net responds: most take the first, a logarithm the second, some only pixels.
RANGES = ((-1.0, 1.0), (0.0, 1.0), (-128.0, 128.0))

# Pixels as they are, and with the mean subtracted. They are the largest values that most nets meet.
PICTURE_RANGES = ((0.0, 255.0), (-128.0, 128.0))

_MOST_ELEMENTS = 1 << 28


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
    for name in names:
        value, rng = graph.inputs[name], np.random.default_rng(zlib.crc32(name.encode(errors="replace")))
        shape = smallest(shapes[value])
        if math.prod(shape) > _MOST_ELEMENTS:
            message = f"`{name}` is {show(shape)}, past the limit of {_MOST_ELEMENTS:,} values of noise"
            raise ConversionError(Diagnostic("too-large", message, value.producer.place, "use a smaller --input-shape"))
        if value in readers:
            node, port = readers[value]
            sizes = {port: smallest(shapes[x]) for port, x in (node.inputs | node.outputs).items() if x}
            values = np.resize(node.op.samples[port](rng, node.attrs, sizes, sizes[port]), shape)
            words = f"seeded values that suit `{port}` of layer `{node.place.layer}`"
        else:
            centre, scale, *_ = how = graph.preprocessing.get(name, Preprocessing())
            reach = max(abs(centre), 1 / (abs(scale) or 1))  # so that --mean and --scale do not flatten the values
            if as_picture:  # pixels go in as they are, unless --scale says that they have more than 8 bits
                centre, reach = 0, max(reach / 255, 1)
            low, high = (centre + reach * end for end in span)
            low, high = (0, 255) if how.takes_bytes else (low, high)
            values = low + (high - low) * (_patches(rng, shape) if as_picture else rng.random(shape))
            values = values.round() if how.takes_bytes else values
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


def _special_readers(graph: ComputeGraph) -> dict[Edge, tuple[Node, str]]:
    """For each input that needs special values, the first node and port that read it as such."""
    sources = {value: value for value in graph.inputs.values()}
    readers: dict[Edge, tuple[Node, str]] = {}
    for node in graph.nodes:
        for port, operand in node.inputs.items():
            if operand in sources and port in node.op.samples:
                readers.setdefault(sources[operand], (node, port))
        if node.has(Trait.KEEPS_ORDER) and node.operands[0] in sources:
            sources |= dict.fromkeys(node.outputs.values(), sources[node.operands[0]])
    return readers
