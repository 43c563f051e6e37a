"""The AIR file. Each op is serialized without its weights, which are then streamed into place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from google.protobuf.message import Message

from caffe_parser import wire
from caffe_parser._generated import ge_ir_pb2 as ge
from caffe_parser.graph import ComputeGraph, Node, Tensor
from caffe_parser.output import Output
from caffe_parser.targets.air.messages import graph_head, model_head, op_defs
from caffe_parser.targets.pieces import Piece, nested, size_of, write_pieces
from caffe_parser.targets.target import Progress, Written

_MAP_KEY, _MAP_VALUE = 1, 2  # the fields of an entry in any protobuf map
_REFERENCE_BYTES = 2048  # more than an op needs to name its side file


@dataclass(frozen=True)
class AirFile:
    air: ComputeGraph  # of GE's ops
    metadata: Mapping[str, str]

    @property
    def notes(self) -> Sequence[str]:
        return self.air.notes

    def write(self, output: Output, progress: Progress | None) -> Written:
        pieces = self._pieces({})
        outside = _largest_constants(self.air, size_of(pieces) - wire.MESSAGE_LIMIT)
        # GE reads a side file from its start, so each holds one tensor.
        names = [f"{output.target.name}.{index}.data" for index in range(len(outside))]

        def main(names: Sequence[str]) -> list[Piece]:
            return self._pieces(dict(zip(outside, names, strict=True))) if outside else pieces

        def write_main(file: BinaryIO, names: Sequence[str]) -> None:
            write_pieces([(file, main(names))])

        sides = zip(output.side_files(names, write_main), ([node.attrs["value"]] for node in outside), strict=True)
        write_pieces([*sides, (output.file, main(names))], progress)
        label = "AIR" + ", int8" * any(node.type == "AscendDequant" for node in self.air.nodes)
        return Written(label, {name: y.shape for name, y in self.air.outputs.items()}, self.air.notes, names)

    def _pieces(self, locations: Mapping[Node, str]) -> list[Piece]:
        body: list[Piece] = [_serialized(graph_head(self.air))]
        for node, op in zip(self.air.nodes, op_defs(self.air), strict=True):
            weights: list[Piece] = []
            if node in locations:
                op.attr["location"].s, op.attr["length"].i = locations[node].encode(), node.attrs["value"].nbytes
            elif node.type == "Const":
                weights = _value_entry(op.attr["value"].t, node.attrs["value"])
                del op.attr["value"]
            body += nested(ge.GraphDef.OP_FIELD_NUMBER, [_serialized(op), *weights])
        return [_serialized(model_head(self.air.name, self.metadata)), *nested(ge.ModelDef.GRAPH_FIELD_NUMBER, body)]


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


def _value_entry(head: ge.TensorDef, tensor: Tensor) -> list[Piece]:
    """A Const's attribute `value`, with its data."""
    value = nested(ge.AttrDef.T_FIELD_NUMBER, [_serialized(head), *nested(head.DATA_FIELD_NUMBER, [tensor])])
    return nested(ge.OpDef.ATTR_FIELD_NUMBER, [*nested(_MAP_KEY, [b"value"]), *nested(_MAP_VALUE, value)])


def _serialized(message: Message) -> bytes:
    return message.SerializeToString(deterministic=True)  # a map has no order otherwise
