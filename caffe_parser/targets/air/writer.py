"""The AIR file. Each op is serialized without its weights, which are then streamed into place."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import BinaryIO

from google.protobuf.message import Message

from caffe_parser import wire
from caffe_parser._generated import ge_ir_pb2 as ge
from caffe_parser.diagnostics import ConversionError, Diagnostic
from caffe_parser.graph import ComputeGraph, Node, Tensor
from caffe_parser.options import Options
from caffe_parser.output import Output
from caffe_parser.targets import Progress, Written
from caffe_parser.targets.air.lowering import lower
from caffe_parser.targets.air.messages import graph_head, model_head, op_defs
from caffe_parser.targets.pieces import Piece, nested, size_of, write_pieces

_ONNX_ONLY = {
    "fp16": "leave it out: atc chooses the precision, and takes float16 by default",
    "opset": "leave it out, or convert to ONNX",
}
_MAP_KEY, _MAP_VALUE = 1, 2  # the fields of an entry in any protobuf map
_REFERENCE_BYTES = 2048  # more than an op needs to name its side file


def write_air(graph: ComputeGraph, output: Output, options: Options, progress: Progress | None) -> Written:
    _check_options(options)
    air = lower(graph)
    air.metadata = graph.metadata | options.record("save")
    pieces = _model_pieces(air, {})
    outside = _largest_constants(air, size_of(pieces) - wire.MESSAGE_LIMIT)
    # GE reads a side file from its start, so each holds one tensor.
    locations = {node: f"{output.target.name}.{index}.data" for index, node in enumerate(outside)}

    def write_main(file: BinaryIO, names: Sequence[str]) -> None:
        write_pieces([(file, _model_pieces(air, dict(zip(outside, names, strict=True))))])

    files = output.side_files([*locations.values()], write_main)
    side_files = [(file, [node.attrs["value"]]) for file, node in zip(files, outside, strict=True)]
    write_pieces([*side_files, (output.file, _model_pieces(air, locations) if locations else pieces)], progress)
    return Written("AIR", {name: value.shape for name, value in air.outputs.items()}, air.notes, [*locations.values()])


def _check_options(options: Options) -> None:
    given = options.record("save")
    problems = [
        Diagnostic("bad-option", f"--{name} means nothing for AIR", help=help)
        for name, help in _ONNX_ONLY.items()
        if name in given
    ]
    if problems:
        raise ConversionError(*problems)


def _largest_constants(air: ComputeGraph, excess: int) -> list[Node]:
    """The fewest constants whose leaving makes the model `excess` bytes smaller."""
    constants = [node for node in air.nodes if node.type == "Const"]
    chosen = []
    for node in sorted(constants, key=lambda node: -node.attrs["value"].nbytes):
        if excess <= 0:
            break
        chosen.append(node)
        excess -= node.attrs["value"].nbytes - _REFERENCE_BYTES
    return chosen


def _model_pieces(air: ComputeGraph, locations: Mapping[Node, str]) -> list[Piece]:
    body: list[Piece] = [_serialized(graph_head(air))]
    for node, op in zip(air.nodes, op_defs(air), strict=True):
        weights: list[Piece] = []
        if node in locations:
            op.attr["location"].s, op.attr["length"].i = locations[node].encode(), node.attrs["value"].nbytes
        elif node.type == "Const":
            weights = _value_entry(op.attr["value"].t, node.attrs["value"])
            del op.attr["value"]
        body += nested(ge.GraphDef.OP_FIELD_NUMBER, [_serialized(op), *weights])
    return [_serialized(model_head(air)), *nested(ge.ModelDef.GRAPH_FIELD_NUMBER, body)]


def _value_entry(head: ge.TensorDef, tensor: Tensor) -> list[Piece]:
    """A Const's attribute `value`, with its data."""
    value = nested(ge.AttrDef.T_FIELD_NUMBER, [_serialized(head), *nested(head.DATA_FIELD_NUMBER, [tensor])])
    return nested(ge.OpDef.ATTR_FIELD_NUMBER, [*nested(_MAP_KEY, [b"value"]), *nested(_MAP_VALUE, value)])


def _serialized(message: Message) -> bytes:
    return message.SerializeToString(deterministic=True)  # a map has no order otherwise
