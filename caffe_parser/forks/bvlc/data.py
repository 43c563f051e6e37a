"""Layers with no bottoms: inputs and constants."""

import math
import shlex
from collections.abc import Sequence
from typing import Any

from caffe_parser.diagnostics import quoted
from caffe_parser.forks.bvlc.stock import fork
from caffe_parser.frontend import MANY, Blob, LayerError, Message, OpBuilder, Tops
from caffe_parser.frontend.fillers import filled, stock_filler
from caffe_parser.frontend.prototxt.schema import LAYER
from caffe_parser.graph import Value
from caffe_parser.graph.shape import checked


def _for_each_top(items: Sequence[Any], layer: Message, field: str) -> list[Any]:
    """None, one for all, or one for each."""
    if len(items) not in (0, 1, len(layer.top)):
        raise LayerError(
            f"{len(items)} are given for {len(layer.top)} tops", field=field, help="give one, or one for each"
        )
    return list(items or [None]) * (len(layer.top) if len(items) <= 1 else 1)


@fork.parses("Input", bottoms=0, tops=(1, MANY))
def input(layer: Message, op: OpBuilder) -> Tops:
    shapes = _for_each_top(layer.input_param.shape, layer, "input_param.shape")
    return [op.input(top, None if shape is None else tuple(shape.dim)) for top, shape in enumerate(shapes)]


@fork.parses("Data", "HDF5Data", "ImageData", "MemoryData", "WindowData", bottoms=0, tops=(1, MANY), ignores_rest=True)
def data(layer: Message, op: OpBuilder) -> Tops:
    """The tops become inputs. Only some data layers say their shape; for the others, the importer looks for one."""
    from caffe_parser.frontend.training.stated import source_of, stock_shape

    shape = stock_shape(layer)
    label = (shape[0], 1, 1, 1) if layer.type == "MemoryData" else None
    if op.is_needed(0):
        _offer_preprocessing(layer.transform_param, source_of(layer), op)
    return [op.input(top, label if top else shape if all(shape) else None) for top in range(len(layer.top))]


def _offer_preprocessing(transform: Message, source: Message, op: OpBuilder) -> None:
    options, values = [], ",".join(f"{value:.7g}" for value in transform.mean_value)
    scale = transform.scale if transform.HasField("scale") else getattr(source, "scale", 1)
    if (mean := values or transform.mean_file or getattr(source, "mean_file", "")) and op.options.mean is None:
        options += ["--mean", str(mean)]
    if isinstance(scale, float) and scale != 1 and op.options.scale == 1:
        options += ["--scale", f"{scale:.9g}"]
    if options:
        op.note(f"its transform_param is not applied; to build it in, add {shlex.join(options)}")
    if unknown := [fault.field for fault in op.layer.misfits(LAYER) if fault.code == "unknown-field"]:
        op.note(
            f"like transform_param, these unknown fields may change the picture and are not applied: {quoted(unknown)}"
        )


@fork.parses("DummyData", bottoms=0, tops=(1, MANY))
def dummy_data(layer: Message, op: OpBuilder) -> Tops:
    """A top with a constant filler is a constant, unless --input-shape names it. Any other is an input."""
    param, path = layer.dummy_data_param, "dummy_data_param"
    if param.shape or not param.num:
        shapes = [
            None if shape is None else tuple(shape.dim) for shape in _for_each_top(param.shape, layer, f"{path}.shape")
        ]
    else:
        sizes = [
            _for_each_top(getattr(param, name) or [0], layer, f"{path}.{name}")
            for name in ("num", "channels", "height", "width")
        ]
        shapes = list(zip(*sizes, strict=True))
    fillers = _for_each_top(param.data_filler or [stock_filler(0.0)], layer, f"{path}.data_filler")
    tops: list[Value | None] = []
    for top, (name, shape, filler) in enumerate(zip(layer.top, shapes, fillers, strict=True)):
        if filler.type != "constant" or shape is None or name in op.options.input_shape or not op.is_needed(top):
            tops.append(op.input(top, shape))
        else:
            checked(shape)
            op.graph.budget.spend("values from fillers", math.prod(shape), op.place)
            tops.append(op.const(name, filled(filler, shape, 0)))
            op.note(f"`{name}` is the constant {filler.value:g}; naming it in --input-shape makes it an input")
    return tops


@fork.parses("Parameter", bottoms=0)
def parameter(layer: Message, op: OpBuilder) -> Tops:
    return op.weights(Blob("value", tuple(layer.parameter_param.shape.dim)))[0]
