"""Tencent's ncnn, through its converter pnnx. It drops the batch axis, and has no whole numbers or truth values."""

from typing import Any

import numpy as np

from caffe_parser.diagnostics import failure
from caffe_parser.graph import ComputeGraph, Node, Trait, Value
from caffe_parser.options import Options
from caffe_parser.targets.forms.builder import FormBuilder
from caffe_parser.targets.limit import Limit
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx import OnnxTarget
from caffe_parser.targets.onnx.workarounds import FOR_NCNN, overhangs, rounds_up
from caffe_parser.targets.onnx.writer import OnnxFile

_forms = Mappers()


@_forms.maps("Cast", when=lambda node: node.operands[0].producer.type == "Greater")
def step(g: FormBuilder, x: Any, **_: Any) -> Any:
    """A comparison as 0 or 1."""
    larger, smaller = (Value(g, operand) for operand in x.edge.producer.operands)
    return np.ceil(np.clip(larger - smaller, 0, 1))


@_forms.maps("TileWithAxis")
def tile(g: FormBuilder, x: Any, *, axis: int, tiles: int) -> Any:
    return np.concatenate([x] * tiles, axis)


@_forms.maps("ReverseV2D", when=lambda node: node.attrs["axis"] == (1,) and node.output.shape[1] == 3)
def swapped_channels(g: FormBuilder, x: Any, **_: Any) -> Any:
    return np.concatenate(np.split(x, 3, 1)[::-1], 1)


def _has_a_batch(node: Node) -> bool:
    """Inside the net, a sequence has its steps first and its batch second."""
    may_be_sequence = node.output.rank == 3 and node.type != "Data"
    return any(1 not in y.shape[: 1 + may_be_sequence] for y in node.outputs.values())


def _is_dynamic(node: Node) -> bool:
    return not all(isinstance(size, int) for size in node.output.shape)


_LIMITS = (
    Limit(
        [],
        _has_a_batch,
        "has no batch, so each blob's first axis must be 1",
        "give a batch of 1 in --input-shape, or end the net before this layer with --outputs",
        once=True,
    ),
    Limit(["Data"], _is_dynamic, "takes its sizes from the file", "give numbers in --input-shape"),
    Limit([], lambda node: node.output.rank > 5, "holds at most 4 axes besides the batch", once=True),
    Limit(["SoftmaxV2"], lambda node: node.attrs["axes"] == (0,), "has no softmax over the batch"),
    Limit(["Pooling"], lambda node: overhangs(node) and not rounds_up(node), "has no average with these windows"),
    Limit(["MaxPoolWithMask"], lambda node: True, "has no pooling with a mask"),
)
_LACKS = (
    *("And", "ArgMax", "Cast", "CumSum", "DepthToSpace", "Equal", "Expand", "Gather", "GatherElements", "Greater"),
    *("Less", "MaxRoiPool", "NonZero", "Not", "Or", "ReverseSequence", "RoiAlign", "ScatterElements", "SpaceToDepth"),
    *("TopK", "Where"),
)


class NcnnTarget(OnnxTarget):
    def check_options(self, options: Options, verify: bool = False) -> None:
        super().check_options(options, verify)
        if options.fp16:
            help = "leave it out: pnnx stores the weights in float16 by itself"
            raise failure("bad-option", "ncnn cannot read the casts of --fp16", help)

    def lower(self, graph: ComputeGraph, options: Options) -> OnnxFile:
        if any(how.takes_bytes for how in graph.preprocessing.values()):
            help = "leave it out: ncnn's `Mat::from_pixels` turns the bytes into floats"
            raise failure("target-unsupported", "ncnn has no --input-type uint8", help)
        if not any(node.has(Trait.HALF) or node.type == "Pooling" for node in graph.nodes):
            message = "ncnn tells the batch axis by a convolution, a pooling or an InnerProduct, and the net has none"
            raise failure("target-unsupported", message, "keep more of the net, or choose another runtime")
        return super().lower(graph, options)


target = NcnnTarget("ncnn", FOR_NCNN, _LACKS, [_forms], _LIMITS, detections=("decoded",))
