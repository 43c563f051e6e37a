"""--custom-op: a layer kept as one node of a custom ONNX domain, for a runtime that has its code."""

from __future__ import annotations

import re
from typing import Any

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.fork import Fork
from caffe_parser.frontend.parameters import Blob
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.registry import MANY, Parser
from caffe_parser.graph import Dim, Edge, Shape
from caffe_parser.graph.definition import DEFINITIONS, OpDefinition
from caffe_parser.graph.registry import Additions, OwnOp
from caffe_parser.options import OPSETS
from caffe_parser.plugins.custom_attributes import attributes_of
from caffe_parser.targets.onnx.builder import OnnxBuilder, OnnxValue
from caffe_parser.targets.onnx.emitter import OnnxNode
from caffe_parser.targets.onnx.messages import CUSTOM_DOMAIN
from caffe_parser.targets.onnx.registry import MAPPERS, Mapper
from caffe_parser.targets.onnx.value import FLOAT

ASSUMED = "each top is assumed to have the first bottom's shape"


def custom_parser(layer_type: str, fork: Fork | None) -> Parser:
    def parse(layer: Layer, op: OpBuilder) -> list[Edge]:
        name = layer.param.python_param.layer if layer.param.type == "Python" else layer.param.type
        attributes, inferred = attributes_of(layer, fork)
        blobs = op.weights(*(Blob(f"blob{index}", blob.dims) for index, blob in enumerate(op.stored)))
        op.note(f"kept as the op `{name}` of the domain {CUSTOM_DOMAIN}, with {len(blobs)} blobs from the weights")
        if inferred:
            op.note("its attributes' types follow how the values are written; --proto gives the true ones")
        return op.add_many(_op(name, _shapes(layer, op)), *op.bottoms, *blobs, **attributes)

    bottoms, tops = range(MANY + 1), range(1, MANY + 1)
    return Parser(layer_type, parse, bottoms, tops, True, "--custom-op", {}, fork=fork, reads_text=True)


def _shapes(layer: Layer, op: OpBuilder) -> list[Shape]:
    tops, text = len(layer.param.top), op.setting("shape", "")
    example = ";".join(["N,C,H,W"] * min(tops, 3))
    if not text and op.bottoms:
        op.note(f"{ASSUMED}; if not, give --set LAYER.shape={example}")
        return [op.bottom.shape] * tops
    help = f"give sizes, names or -1 for each top, as in --set '{layer.name}.shape={example}'"
    shapes = [[size.strip() for size in shape.strip("[]() ").split(",")] for shape in text.split(";")]
    if len(shapes) != tops or not all(re.fullmatch(r"[A-Za-z_]\w*|-1|[1-9][0-9]{0,9}", s) for x in shapes for s in x):
        message = f"--set: `{text}` is not a shape for each of {tops} tops" if text else "the tops' shapes are unknown"
        raise LayerError(message, code="bad-setting", help=help)
    return [tuple(map(_size, shape)) for shape in shapes]


def _size(text: str) -> Dim:
    return None if text == "-1" else int(text) if text.isdigit() else text


def _op(name: str, shapes: list[Shape]) -> OwnOp:
    """An op for this one layer. The prefix keeps the passes from taking it for a built-in namesake."""

    def rule(*x: Shape, **attributes: Any) -> list[Shape]:
        return shapes

    def map_op(g: OnnxBuilder, /, *inputs: OnnxValue, **attributes: Any) -> list[OnnxValue]:
        outputs = [OnnxValue(g, FLOAT, name) for _ in shapes]
        g.emitted.append(OnnxNode(name, g.scope, inputs, outputs, attributes, CUSTOM_DOMAIN))
        return outputs

    op_type = OwnOp.of(f"Custom:{name}", Additions())
    op_type.additions.to(DEFINITIONS)[op_type] = OpDefinition(op_type, rule, ("y*",), (), None)
    op_type.additions.to(MAPPERS)[op_type] = {OPSETS[0]: Mapper(map_op, "full", ())}
    return op_type
