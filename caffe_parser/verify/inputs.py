"""Whether arrays fit a graph's inputs, and the shapes that follow from them."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from caffe_parser.diagnostics import ConversionError, LayerError, did_you_mean, file_error, quoted
from caffe_parser.graph import Array, ComputeGraph, Edge, Shape
from caffe_parser.graph.attributes import BadOp
from caffe_parser.graph.shape import checked, mismatch, show


def checked_inputs(graph: ComputeGraph, given: Mapping[str, ArrayLike]) -> dict[str, Array]:
    """An array of float32 for every input."""
    arrays = {name: fitted(graph, name, values) for name, values in given.items()}
    if missing := [name for name in graph.inputs if name not in arrays]:
        raise bad_input(f"no values are given for {quoted(missing)}", "give an array for each input")
    shapes_from(graph, {name: array.shape for name, array in arrays.items()})
    return arrays


def input_named(graph: ComputeGraph, name: str) -> Edge:
    if name not in graph.inputs:
        help = f"{did_you_mean(str(name), graph.inputs)}The inputs are {quoted(graph.inputs) or 'none'}"
        raise bad_input(f"the net has no input `{name}`", help)
    return graph.inputs[name]


def fitted(graph: ComputeGraph, name: str, values: ArrayLike) -> Array:
    shape = input_named(graph, name).shape
    if not fits((array := as_numbers(name, values)).shape, shape):
        raise misshapen(name, array.shape, shape)
    return finite(name, array)


def as_numbers(name: str, values: ArrayLike) -> Array:
    """The values for an input, in whatever type of real numbers they have."""
    with suppress(TypeError, ValueError):
        if (array := np.asarray(values)).dtype.kind in "fiub":
            return array
    raise bad_input(f"the values for `{name}` are no array of real numbers", "give an array of float32")


def finite(name: str, values: Array, file: Path | None = None) -> Array:
    """The values as float32, if it holds them all."""
    with np.errstate(over="ignore"):
        array = np.asarray(values, np.float32, order="C")
    if not np.isfinite(array).all():
        raise bad_input(f"the array for `{name}` holds NaN or infinite values", "give numbers that float32 holds", file)
    return array


def misshapen(name: str, sizes: Shape, shape: Shape, file: Path | None = None) -> ConversionError:
    """The error for an array whose `sizes` do not fit the input's `shape`."""
    help = "give an array of that shape, or change the input with --input-shape"
    if len(sizes) == len(shape) == 4 and fits((sizes[3], *sizes[1:3]), shape[1:]):
        help = "its channels come last: give it after `.transpose(0, 3, 1, 2)`"
    return bad_input(f"the array for `{name}` has shape {show(sizes)}, but the input is {show(shape)}", help, file)


def fits(sizes: Shape, shape: Shape) -> bool:
    pairs = zip(sizes, shape, strict=False)
    return len(sizes) == len(shape) and all(size == dim or not isinstance(dim, int) for size, dim in pairs)


def shapes_from(graph: ComputeGraph, inputs: Mapping[str, Shape]) -> dict[Edge, Shape]:
    """Every value's shape once the inputs' sizes are known. A layer that they do not suit is an error."""
    shapes = {graph.inputs[name]: shape for name, shape in inputs.items()}
    for node in graph.nodes:
        try:
            if node.type in ("Const", "Data"):
                made = shapes.get(node.output, node.output.shape)
                shapes[node.output] = made if node.type == "Const" else checked(made)
                continue
            operands = {port: shapes[x] if x else None for port, x in node.inputs.items()}
            results = node.op.output_shapes(operands, node.attrs)
            shapes.update(zip(node.outputs.values(), map(checked, results), strict=True))
        except LayerError as fault:
            error = mismatch(str(fault)) if isinstance(fault, BadOp) else fault
            notes = [f"input `{name}` has shape {show(shape)}" for name, shape in inputs.items()]
            raise ConversionError(error.at(node.place, notes)) from None
    return shapes


def bad_input(message: str, help: str, file: Path | None = None) -> ConversionError:
    return file_error("bad-input", message, file or "", help)
