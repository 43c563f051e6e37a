"""Each function of a plugin, wrapped so that its faults are reported as the plugin's and its results are checked."""

from __future__ import annotations

import numbers
import reprlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import numpy as np

from caffe_parser.diagnostics import ConversionError, Diagnostic
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.fork import Fork
from caffe_parser.frontend.registry import PARSERS, STOCK, Parser
from caffe_parser.frontend.steps import STAND_INS
from caffe_parser.graph import Array, Edge, Shape
from caffe_parser.graph.definition import DEFINITIONS, OpDefinition
from caffe_parser.graph.registry import Additions
from caffe_parser.graph.shape import show
from caffe_parser.kernels.registry import KERNELS
from caffe_parser.plugins.faults import BadResult, PluginFault, blaming, place_of
from caffe_parser.plugins.onnx_nodes import check_nodes
from caffe_parser.targets.onnx.builder import OnnxBuilder, OnnxValue
from caffe_parser.targets.onnx.registry import MAPPERS, Mapper


def guard(additions: Additions, fork: Fork | None) -> None:
    parsers, definitions = additions.to(PARSERS), additions.to(DEFINITIONS)
    mappers, kernels = additions.to(MAPPERS), additions.to(KERNELS)
    for name, definition in definitions.items():
        taken = DEFINITIONS.built_in.get(name)
        if name in ("Const", "Data", *STAND_INS) or (taken and _is_ours(taken.rule)):
            raise _refusal(f"defines the op `{name}`, which is built in", definition.rule)
    implementations = [*kernels.items(), *((name, m.map) for name in mappers for m in mappers[name].values())]
    for name, function in implementations:
        if name not in definitions:
            raise _refusal(f"implements the op `{name}`, which no plugin defines", function)
    parsers.update({name: _parser(parser, fork) for name, parser in parsers.items()})
    definitions.update({name: _definition(definition) for name, definition in definitions.items()})
    mappers.update({name: {since: _mapper(m) for since, m in mappers[name].items()} for name in mappers})
    kernels.update({name: _kernel(kernel, definitions[name]) for name, kernel in kernels.items()})


def _refusal(fault: str, function: Callable[..., Any]) -> ConversionError:
    help = "give your op a name of its own, with @defines; to change a built-in layer, replace its parser"
    return ConversionError(Diagnostic("plugin-fault", f"the plugin {fault}", place_of(function), help))


def _is_ours(function: Callable[..., Any]) -> bool:
    return getattr(function, "__module__", "").startswith("caffe_parser.")


def _parser(parser: Parser, fork: Fork | None) -> Parser:
    is_borrowed = _is_ours(parser.parse)  # a built-in parser under another name would ignore a fork's fields
    plugin = "a plugin" if is_borrowed else f"the plugin {Path(place_of(parser.parse).file).name}"
    replaced = PARSERS.built_in.get(parser.type)
    note = f"converted by {plugin}" + (
        ", in place of the built-in parser" if replaced and _is_ours(replaced.parse) else ""
    )

    def parse(layer: Any, op: OpBuilder) -> list[Edge | None]:
        op.note(note)
        with blaming(parser.parse, "parser"):
            tops = _items(result := parser.parse(layer, op))
            if not all(isinstance(top, Edge) or (top is None and not layer.bottom) for top in tops):
                raise _wrong(result, "the result of `op.add`, or a list of such")
            if len(tops) < len(layer.top):
                raise BadResult(f"returned {len(tops)} values for {len(layer.top)} tops")
            if any(tops[index] is None and op.is_needed(index) for index in range(len(layer.top))):
                raise _wrong(result, "a value for each top")
            return tops

    origin = plugin.removeprefix("the ") if parser.origin == STOCK else parser.origin
    return replace(parser, parse=parse, origin=origin, fork=None if is_borrowed else fork)


def _definition(definition: OpDefinition) -> OpDefinition:
    try:
        with blaming(definition.rule, "shape rule"):
            _ = definition.inputs  # reads the annotations, which may name what does not exist
    except PluginFault as fault:
        raise ConversionError(Diagnostic(fault.code, str(fault), fault.source, fault.help)) from fault

    @wraps(definition.rule)
    def rule(*inputs: Shape | None, **attributes: Any) -> list[Shape]:
        with blaming(definition.rule, "shape rule"):
            result = definition.rule(*inputs, **attributes)
            shapes = result if isinstance(result, list) else [result]
            if not shapes or not all(isinstance(shape, tuple) and all(map(_is_size, shape)) for shape in shapes):
                raise _wrong(result, "a tuple of sizes, or a list of such tuples")
            if len(ports := definition.output_ports(len(shapes))) < len(shapes):
                raise BadResult(f"returned {len(shapes)} shapes, but `outputs` names {len(ports)}")
            return [tuple(int(dim) if isinstance(dim, np.integer) else dim for dim in shape) for shape in shapes]

    def cost(*shapes: Shape | None) -> int:
        assert definition.cost
        with blaming(definition.cost, "cost"):
            return int(definition.cost(*shapes))

    return replace(definition, rule=rule, cost=cost if definition.cost else None)


def _mapper(mapper: Mapper) -> Mapper:
    def map_op(g: OnnxBuilder, /, *inputs: OnnxValue | None, **attributes: Any) -> list[OnnxValue]:
        first = len(g.emitted)
        with blaming(mapper.map, "mapper"):
            outputs = _items(result := mapper.map(g, *inputs, **attributes))
            if len(outputs) != len(g.output_shapes) or not all(isinstance(y, OnnxValue) for y in outputs):
                raise _wrong(result, f"a result of `g.node` for each of the op's {len(g.output_shapes)} outputs")
            check_nodes(g, g.emitted[first:], outputs)
            return outputs

    return replace(mapper, map=map_op)


def _kernel(kernel: Callable[..., Any], definition: OpDefinition) -> Callable[..., list[Array]]:
    def compute(*inputs: Array | None, **attributes: Any) -> list[Array]:
        shapes: Any = definition.rule(*(None if x is None else x.shape for x in inputs), **attributes)
        copies = [None if x is None else x.copy() for x in inputs]  # it may write in place, as Caffe's layers do
        with blaming(kernel, "kernel"):
            outputs = _items(result := kernel(*copies, **attributes))
            if len(outputs) != len(shapes) or not all(isinstance(y, np.ndarray | np.generic) for y in outputs):
                raise _wrong(result, f"an array for each of the op's {len(shapes)} outputs")
            for y, shape in zip(outputs, shapes, strict=True):
                if y.ndim != len(shape) or any(
                    isinstance(b, int) and a != b for a, b in zip(y.shape, shape, strict=True)
                ):
                    raise BadResult(f"gave shape {show(y.shape)}, where the shape rule gives {show(shape)}")
            return [np.asarray(y, np.float32) for y in outputs]

    return compute


def _items(result: Any) -> list[Any]:
    return list(result) if isinstance(result, Sequence) else [result]


def _is_size(dim: object) -> bool:
    return dim is None or isinstance(dim, numbers.Integral | str)


def _wrong(result: object, wanted: str) -> BadResult:
    return BadResult(f"returned {reprlib.repr(result)}, but must return {wanted}")
