"""Layers with no bottoms: inputs and constants."""

import shlex
from collections.abc import Sequence
from typing import Any

from caffe_parser._generated.caffe_pb2 import DataSourceParameter, FillerParameter, LayerParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.fillers import filled
from caffe_parser.frontend.parameters import Blob
from caffe_parser.frontend.registry import MANY, Tops, parses
from caffe_parser.graph import Edge
from caffe_parser.graph.shape import checked


def _for_each_top(items: Sequence[Any], layer: LayerParameter, field: str) -> list[Any]:
    """None, one for all, or one for each."""
    if len(items) not in (0, 1, len(layer.top)):
        raise LayerError(
            f"{len(items)} are given for {len(layer.top)} tops", field=field, help="give one, or one for each"
        )
    return list(items or [None]) * (len(layer.top) if len(items) <= 1 else 1)


@parses("Input", bottoms=0, tops=(1, MANY))
def parse_input(layer: LayerParameter, op: OpBuilder) -> Tops:
    shapes = _for_each_top(layer.input_param.shape, layer, "input_param.shape")
    return [op.input(top, None if shape is None else tuple(shape.dim)) for top, shape in enumerate(shapes)]


@parses("Data", "HDF5Data", "ImageData", "MemoryData", "WindowData", bottoms=0, tops=(1, MANY))
def parse_data(layer: LayerParameter, op: OpBuilder) -> Tops:
    """The tops become inputs. Only some data layers say their shape; the others take it from the data set."""
    sources = [value for _, value in layer.ListFields() if isinstance(value, DataSourceParameter)]
    source, transform = next(iter(sources), DataSourceParameter()), layer.transform_param
    crop, is_images = transform.crop_size or source.crop_size, layer.type == "ImageData"
    colours = 3 if transform.force_color or len(transform.mean_value) == 3 else int(transform.force_gray)
    shape = (
        source.batch_size or int(is_images),
        source.channels or ((3 if source.is_color else 1) if is_images else colours),
        crop or source.height or source.new_height,
        crop or source.width or source.new_width,
    )
    label = (source.batch_size, 1, 1, 1) if layer.type == "MemoryData" else None
    if op.is_needed(0):
        _offer_preprocessing(layer, source, op)
    return [op.input(top, label if top else shape if all(shape) else None) for top in range(len(layer.top))]


def _offer_preprocessing(layer: LayerParameter, source: DataSourceParameter, op: OpBuilder) -> None:
    transform, options = layer.transform_param, []
    mean = ",".join(f"{value:.7g}" for value in transform.mean_value) or transform.mean_file or source.mean_file
    scale = transform.scale if transform.HasField("scale") else source.scale
    if mean and op.options.mean is None:
        options += ["--mean", mean]
    if scale != 1 and op.options.scale == 1:
        options += ["--scale", f"{scale:.9g}"]
    if options:
        op.note(f"its transform_param is not applied; to build it in, add {shlex.join(options)}")


@parses("DummyData", bottoms=0, tops=(1, MANY))
def parse_dummy_data(layer: LayerParameter, op: OpBuilder) -> Tops:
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
    fillers = _for_each_top(param.data_filler or [FillerParameter()], layer, f"{path}.data_filler")
    tops: list[Edge | None] = []
    for top, (name, shape, filler) in enumerate(zip(layer.top, shapes, fillers, strict=True)):
        if filler.type != "constant" or shape is None or name in op.options.input_shape or not op.is_needed(top):
            tops.append(op.input(top, shape))
        else:
            checked(shape)
            tops.append(op.const(name, filled(filler, shape, 0)))
            op.note(f"`{name}` is the constant {filler.value:g}; naming it in --input-shape makes it an input")
    return tops


@parses("Parameter", bottoms=0)
def parse_parameter(layer: LayerParameter, op: OpBuilder) -> Edge:
    return op.weights(Blob("value", tuple(layer.parameter_param.shape.dim)))[0]
