"""The ONNX file. The model is serialized without its weights, which are then streamed into place."""

from __future__ import annotations

import io
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import BinaryIO

import onnx

from caffe_parser import wire
from caffe_parser.diagnostics import ConversionError, Diagnostic, quoted
from caffe_parser.graph import ComputeGraph, Node, Tensor
from caffe_parser.options import Options
from caffe_parser.output import Output
from caffe_parser.targets import Progress, Written
from caffe_parser.targets.onnx.lowering import lower
from caffe_parser.targets.onnx.messages import graph_message, model_message, tensor_message
from caffe_parser.targets.pieces import Piece, nested, size_of, write_pieces

_ALIGNMENT = 4096  # lets a runtime map each external tensor; smaller ones stay in the model, for shape inference


@dataclass(frozen=True)
class _Model:
    head: onnx.ModelProto
    graph: onnx.GraphProto
    initializers: dict[str, Tensor]
    notes: list[str]

    @classmethod
    def of(cls, graph: ComputeGraph, options: Options, at_risk: Container[Node]) -> _Model:
        lowered = lower(graph, options.opset, options.fp16, at_risk)
        kept = quoted(node.place.layer for node in lowered.kept_full)
        notes = [f"kept in float32, since their weights or values may not fit in float16: {kept}"] if kept else []
        message, initializers = graph_message(graph, lowered)
        metadata = graph.metadata | options.record("save")
        return cls(
            model_message(options.opset, metadata, (node.domain for node in message.node)), message, initializers, notes
        )

    def pieces(self, data_file: str = "") -> tuple[list[Piece], list[Piece]]:
        """The model's file and, if it is to have one, its file of external data."""
        body: list[Piece] = [self.graph.SerializeToString()]
        data: list[Piece] = []
        offset = 0
        for name, tensor in self.initializers.items():
            message, inline = tensor_message(name, tensor), []
            if data_file and tensor.nbytes >= _ALIGNMENT:
                data += [bytes(gap := -offset % _ALIGNMENT), tensor]
                message.data_location = message.EXTERNAL
                for key, value in (
                    ("location", data_file),
                    ("offset", offset + gap),
                    ("length", tensor.nbytes),
                ):
                    message.external_data.add(key=key, value=str(value))
                offset += gap + tensor.nbytes
            else:
                inline = nested(message.RAW_DATA_FIELD_NUMBER, [tensor])
            body += nested(self.graph.INITIALIZER_FIELD_NUMBER, [message.SerializeToString(), *inline])
        return [self.head.SerializeToString(), *nested(self.head.GRAPH_FIELD_NUMBER, body)], data

    def write_main(self, file: BinaryIO, side_files: Sequence[str]) -> None:
        """Write the model's file alone, with this name for its external data."""
        write_pieces([(file, self.pieces(*side_files)[0])])


def write_onnx(
    graph: ComputeGraph, output: Output, options: Options, progress: Progress | None, at_risk: Container[Node] = ()
) -> Written:
    model = _Model.of(graph, options, at_risk)
    pieces, _ = model.pieces()
    side_files = [f"{output.target.name}.data"] if size_of(pieces) > wire.MESSAGE_LIMIT else []
    if side_files:
        pieces, data = model.pieces(side_files[0])
        [side] = output.side_files(side_files, model.write_main)
        write_pieces([(side, data), (output.file, pieces)], progress)
    else:
        write_pieces([(output.file, pieces)], progress)
    label = f"ONNX opset {options.opset}" + (", float16" if options.fp16 else "")
    return Written(label, {name: value.shape for name, value in graph.outputs.items()}, model.notes, side_files)


def onnx_model(graph: ComputeGraph, options: Options, at_risk: Container[Node] = ()) -> onnx.ModelProto:
    pieces, _ = _Model.of(graph, options, at_risk).pieces()
    if size_of(pieces) > wire.MESSAGE_LIMIT:
        help = "use `save`, which writes the weights as external data"
        raise ConversionError(Diagnostic("too-large", "a ModelProto cannot hold more than 2 GB", help=help))
    buffer = io.BytesIO()
    write_pieces([(buffer, pieces)])
    return onnx.ModelProto.FromString(buffer.getvalue())
