"""From a picture as it comes to what the net reads, as ops in front of it. Padding then meets Caffe's zeros."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from caffe_parser import limits
from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError, Place, quoted
from caffe_parser.frontend.settings import Settings
from caffe_parser.frontend.weights.caffemodel import read_binaryproto
from caffe_parser.frontend.weights.npy import read_npy
from caffe_parser.frontend.weights.stored import WeightsFile
from caffe_parser.graph import Array, ComputeGraph, Edge, GraphBuilder, Value
from caffe_parser.graph.compute_graph import Preprocessing
from caffe_parser.graph.shape import show


def preprocessed(graph: ComputeGraph, settings: Settings) -> dict[Edge, Edge]:
    """For each input that is a picture, the edge that the net reads in its place."""
    options = graph.options
    is_plain = (options.scale, options.input_type, options.input_layout) == (1, "float32", "nchw")
    if is_plain and options.mean is None and not options.swap_rb:
        if any(settings.get("preprocess", False, name) for name in graph.inputs):
            raise _refusal("an input is to be preprocessed, but not told how", "give --mean, --scale or --swap-rb")
        return {}
    try:
        return {graph.inputs[name]: _preprocess(graph, name) for name in _pictures(graph, settings)}
    except LayerError as error:
        raise ConversionError(error.at(Place())) from None


def _pictures(graph: ComputeGraph, settings: Settings) -> list[str]:
    if chosen := [name for name in graph.inputs if settings.get("preprocess", False, name)]:
        return chosen
    inputs = {name: x for name, x in graph.inputs.items() if settings.get("preprocess", True, name)}
    pictures = [name for name, x in inputs.items() if len(graph.inputs) == 1 or (x.rank == 4 and x.shape[2:] != (1, 1))]
    if len(pictures) != 1:
        message = f"the preprocessing could be meant for any of {quoted(pictures or inputs)}"
        help = "add --set INPUT.preprocess=true for each input that needs it"
        raise _refusal(message if inputs else "no input is left for the preprocessing", help)
    return pictures


def _preprocess(graph: ComputeGraph, name: str) -> Edge:
    options, edge, steps, mean = graph.options, graph.inputs[name], [], np.zeros(())
    builder = GraphBuilder(graph, f"{name}/preprocess", edge.producer.place)
    x, takes_bytes, has_channels_last = (
        Value(builder, edge),
        options.input_type == "uint8",
        options.input_layout == "nhwc",
    )
    if takes_bytes:
        steps.append("turns uint8 into float32")
    if has_channels_last:
        if edge.rank != 4:
            raise _refusal(f"--input-layout needs a picture, but `{name}` is {show(edge.shape)}", "leave it out")
        edge.desc = edge.desc._replace(shape=tuple(edge.shape[axis] for axis in (0, 2, 3, 1)))
        x = x.transpose(0, 3, 1, 2)
        steps.append("puts the channels first")
    if options.swap_rb:
        if x.edge.shape[1:2] != (3,):
            raise _refusal(f"--swap-rb needs 3 channels, but `{name}` is {show(x.edge.shape)}", "leave it out")
        x = builder.add("ReverseV2D", x, axis=[1])
        steps.append("reverses the channels")
    if options.mean is not None:
        mean = _fitted(_read(options.mean), x.edge, name)
        x = builder.add("Bias", x, -mean, axis=int(mean.ndim > 0), num_axes=mean.ndim)
        steps.append("subtracts the mean")
    if options.scale != 1:
        x = _scaled(x, options.scale, name)
        steps.append(f"multiplies by {', '.join(f'{factor:g}' for factor in np.ravel(options.scale))}")
    graph.notes.append(f"on `{name}`, the model first {', then '.join(steps)}")
    averages = float(mean.mean()), float(np.mean(options.scale))
    graph.preprocessing[name] = Preprocessing(*averages, options.swap_rb, takes_bytes, has_channels_last)
    return x.edge


def _scaled(x: Value, scale: float | tuple[float, ...], name: str) -> Any:
    if not isinstance(scale, tuple):
        return x.builder.add("Power", x, scale=scale)
    if x.edge.shape[1:2] != (len(scale),):
        message = f"--scale has {len(scale)} numbers, but `{name}` is {show(x.edge.shape)}"
        raise _refusal(message, "give one number, or one for each channel; write a decimal with a point")
    return x.builder.add("Scale", x, np.array(scale))


def _read(mean: tuple[float, ...] | Path) -> Array:
    if not isinstance(mean, Path):
        return np.array(mean, np.float32)
    blob = read_npy(mean) if mean.suffix.lower() == ".npy" else read_binaryproto(WeightsFile(mean))
    size = blob.values.size
    if not 0 < size <= limits.FOLDED_ELEMENTS or size != math.prod(blob.dims) or min(blob.dims, default=1) < 1:
        raise _refusal("the file holds no mean picture", "give a mean.binaryproto or a .npy", mean)
    if not np.isfinite(values := blob.values.numpy()).all():
        raise _refusal("the mean holds NaN or infinite values", "compute it again", mean)
    return values.reshape(blob.dims)


def _fitted(mean: Array, x: Edge, name: str) -> Array:
    """One number, one per channel, or a picture cut to the input's size."""
    channels = (*x.shape, None, None)[1]
    if mean.size == 1:
        return mean.reshape(())
    if mean.size == channels and channels in mean.shape:
        return mean.reshape(-1)
    picture = mean[0] if mean.ndim == 4 and len(mean) == 1 else mean[None] if mean.ndim == 2 else mean
    if x.rank != 4 or picture.ndim != 3 or len(picture) != channels:
        message = f"a mean of shape {show(mean.shape)} does not fit `{name}`, which is {show(x.shape)}"
        raise _refusal(message, "give one number, one for each channel, or a picture as (channels, height, width)")
    height, width = x.shape[2:]
    if (
        not (isinstance(height, int) and isinstance(width, int))
        or height > picture.shape[1]
        or width > picture.shape[2]
    ):
        averages = ",".join(f"{value:.4g}" for value in picture.mean(axis=(1, 2)))
        message = f"the mean picture, {show(picture.shape)}, does not cover `{name}`, which is {show(x.shape)}"
        raise _refusal(message, f"use its average in each channel: --mean {averages}")
    top, left = (picture.shape[1] - height) // 2, (picture.shape[2] - width) // 2
    return picture[:, top : top + height, left : left + width]


def _refusal(message: str, help: str, file: Path | str = "") -> ConversionError:
    return ConversionError(Diagnostic("bad-preprocessing", message, Place(str(file)), help))
