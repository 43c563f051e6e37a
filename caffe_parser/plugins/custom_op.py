"""--custom-op: a layer kept as one node of a custom ONNX domain, for a runtime that has its code."""

import re
import shlex
from dataclasses import dataclass, replace
from typing import Any

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend import MANY, Blob, Fork, Imported, Message, OpBuilder, Parser
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.prototxt.schema import Schema
from caffe_parser.graph import FLOAT, Dim, Edge, Node, OpDefinition, Shape, Trait, Value
from caffe_parser.options import OPSETS
from caffe_parser.plugins.custom_attributes import attributes_of
from caffe_parser.plugins.usual_fields import usual_schema
from caffe_parser.targets.onnx import OnnxBuilder, OnnxValue
from caffe_parser.targets.onnx.messages import CUSTOM_DOMAIN


@dataclass(eq=False)
class _CustomOp(OpDefinition):
    is_shape_assumed: bool = False


def custom_parser(layer_type: str, schema: Schema | None) -> Parser:
    def parse(layer: Message, op: OpBuilder) -> list[Value]:
        if schema and (misfits := op.layer.misfits(schema)):
            raise misfits[0]
        name = layer.python_param.layer if layer.type == "Python" else layer.type
        attributes, is_inferred = attributes_of(op.layer.block, schema or usual_schema())
        blobs = op.weights(*(Blob(f"blob{index}", blob.dims) for index, blob in enumerate(op.stored)))
        op.note(f"kept as the op `{name}` of the domain {CUSTOM_DOMAIN}, with {len(blobs)} blobs from the weights")
        if is_inferred:
            op.note("its attributes' types follow how the values are written; --proto gives the true ones")
        if is_assumed := bool(op.bottoms) and not op.setting("shape", ""):
            example = _example(len(layer.top))
            op.note(f"each top is assumed to have the first bottom's shape; if not, give --set LAYER.shape={example}")
        shapes = [op.bottom.edge.shape] * len(layer.top) if is_assumed else _given_shapes(op)
        return op.add_many(_op(name, shapes, is_assumed), *op.bottoms, *blobs, **attributes)

    return Parser(Fork("custom", "--custom-op"), layer_type, parse, (0, MANY), (1, MANY), ignores_rest=True)


def check_assumed_shapes(imported: Imported) -> None:
    """Refuse an assumed shape that decides how a later layer is written, and name it where shapes do not fit."""
    origins: dict[Edge, str] = {}  # the custom layer on whose assumed shape each edge's depends
    doubts: dict[str, str] = {}  # the same, by layer
    asked = set[str]()
    for layer in imported.layers:
        for node in layer.nodes:
            if isinstance(node.op, _CustomOp):
                origin = layer.layer.name if node.op.is_shape_assumed else ""
            elif origin := next((origins[x] for x in node.operands if origins.get(x)), ""):
                doubts[layer.layer.name] = origin
                if layer.is_valid and _depends_on_shapes(node, layer.layer) and origin not in asked:
                    imported.problems.append(layer.layer.diagnostic(_shape_needed(origin)))
                    asked.add(origin)
            origins.update(dict.fromkeys(node.outputs.values(), origin))
    for index, problem in enumerate(imported.problems):
        if problem.code.endswith("-mismatch") and (origin := doubts.get(problem.place.layer, "")):
            note = f"the shape of `{origin}` is assumed to be its first bottom's; if it is not, {_how_to_give(origin)}"
            imported.problems[index] = replace(problem, notes=(*problem.notes, note))


def _depends_on_shapes(node: Node, layer: Layer) -> bool:
    """The number of axes decides where a vector of weights meets a blob, and which axis a negative number means."""
    has_vector = node.has(Trait.STATIONARY) and any(x.constant and x.rank for x in node.data)
    messages = (item.value for items in layer.block.values() for item in items if isinstance(item.value, dict))
    counts_back = any(str(axis.value).startswith("-") for message in messages for axis in message.get("axis", ()))
    return has_vector or counts_back or not node.has(Trait.ANY_SIZE)


def _shape_needed(origin: str) -> LayerError:
    message = f"this layer's pads, axes or sizes depend on the shape of the custom op `{origin}`, which is not known"
    return LayerError(message, code="bad-setting", help=_how_to_give(origin))


def _how_to_give(layer: str, tops: int = 1) -> str:
    return f"give sizes, names or -1 for each top, as in --set {shlex.quote(f'{layer}.shape={_example(tops)}')}"


def _example(tops: int) -> str:
    return ";".join(["N,C,H,W"] * min(tops, 3))


def _given_shapes(op: OpBuilder) -> list[Shape]:
    tops, text = len(op.layer.top), op.setting("shape", "")
    shapes = [[size.strip() for size in shape.strip("[]() ").split(",")] for shape in text.split(";")]
    if len(shapes) != tops or not all(re.fullmatch(r"[A-Za-z_]\w*|-1|[1-9][0-9]{0,9}", s) for x in shapes for s in x):
        message = f"--set: `{text}` is not a shape for each of {tops} tops" if text else "the tops' shapes are unknown"
        raise LayerError(message, code="bad-setting", help=_how_to_give(op.name, tops))
    return [tuple(map(_size, shape)) for shape in shapes]


def _size(text: str) -> Dim:
    return None if text == "-1" else int(text) if text.isdigit() else text


def _op(name: str, shapes: list[Shape], is_assumed: bool) -> OpDefinition:
    """An op for this one layer. The prefix keeps the passes from taking it for a built-in namesake."""

    def rule(*x: Shape, **attributes: Any) -> list[Shape]:
        return shapes

    def map_op(g: OnnxBuilder, /, *inputs: OnnxValue, **attributes: Any) -> list[OnnxValue]:
        return g.emit(name, inputs, [FLOAT] * len(shapes), attributes, CUSTOM_DOMAIN)

    return _CustomOp(f"Custom:{name}", rule, outputs=["y*"], mappers={OPSETS[0]: map_op}, is_shape_assumed=is_assumed)
