"""The import of one layer: check it, run its parser and name its tops, or leave a stand-in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from caffe_parser.diagnostics import Diagnostic, LayerError, did_you_mean
from caffe_parser.frontend.builder import Context, OpBuilder
from caffe_parser.frontend.fork import ForkOpBuilder
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.prototxt.source import Entry, Fault
from caffe_parser.frontend.registry import Parser, is_data, parser_for, parsers, type_of
from caffe_parser.frontend.wiring import Step, Wiring
from caffe_parser.graph import Edge, Node, ShapeUnknown, Tensor

# The types of stand-ins: for a layer with no parser, for one with a fault, and for one that follows either.
UNSUPPORTED, FAULTY, UNCHECKED = "Unsupported", "Faulty", "Unchecked"
STAND_INS = (UNSUPPORTED, FAULTY, UNCHECKED)

_MOST_SUGGESTIONS = 100


@dataclass(frozen=True)
class ImportedLayer:
    layer: Layer
    nodes: Sequence[Node]
    tops: Sequence[Edge | None]
    learned: Sequence[Tensor]
    sound: bool


def import_step(context: Context, step: Step, wiring: Wiring) -> ImportedLayer:
    parser = parser_for(step.layer.param)
    fork = parser.fork if parser else None
    op = (ForkOpBuilder if fork else OpBuilder)(context, step, parser.dialects if parser else {})
    problems: list[Diagnostic] = []
    tops = None
    try:
        if step.view:
            tops = _own(op, [op.add("ReshapeLike", *op.bottoms)])
        elif parser is None and _is_replaced_by_inputs(context, step):
            tops = [op.input(index, None) for index in range(len(step.tops))]
        else:
            entry = _entry_for(parser, step.layer)
            problems += _problems(context, step, parser, entry.faults)
            if parser and not problems and all(fault.code != "syntax" for fault in step.layer.faults):
                tops = _parse(op, step, parser, entry)
    except LayerError as error:
        problems.append(op.diagnostic(error))
    except ShapeUnknown:
        pass
    context.problems += problems
    sound = tops is not None
    if tops is None:
        tops = _stand_in(context, step, op, UNSUPPORTED if parser is None else FAULTY if problems else UNCHECKED)
    _name(context, step, tops, wiring)
    return ImportedLayer(step.layer, op.nodes, tops, op.learned or [], sound)


def _is_replaced_by_inputs(context: Context, step: Step) -> bool:
    """An unknown layer with no bottoms, such as a Python data layer, gives way to --input-shape."""
    needed = (top.name in context.options.input_shape for top in step.tops if top.needed)
    return not step.layer.param.bottom and all(needed)


def _entry_for(parser: Parser | None, layer: Layer) -> Entry:
    """The message that the parser is given, and what in the layer's text that message fails to hold."""
    if parser and parser.fork and (entry := parser.fork.read(layer)):
        return entry
    faults = [] if parser and parser.reads_text else layer.faults
    return Entry(layer.entry.source, layer.param, layer.entry.span, faults=faults)


def _problems(context: Context, step: Step, parser: Parser | None, faults: Sequence[Fault]) -> Iterator[Diagnostic]:
    layer, param = step.layer, step.layer.param
    yield from map(layer.diagnostic, step.errors)
    if parser is None:
        yield _unknown_type(layer, suggest=len(context.problems) < _MOST_SUGGESTIONS)
        return
    # All that a data layer says is about a data set, so a fork's fields there cannot matter.
    harmless = ("syntax", "unknown-field") if is_data(param) and param.type != "DummyData" else ("syntax",)
    yield from (layer.diagnostic(fault) for fault in faults if fault.code not in harmless)
    for kind, names, counts in (("bottom", param.bottom, parser.bottoms), ("top", param.top, parser.tops)):
        if len(names) not in counts:
            wanted = f"{counts[0]}" if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
            yield layer.diagnostic(LayerError(f"the layer has {len(names)} {kind}s, but takes {wanted}", field=kind))
    for kind, texts in (("name", [param.name]), ("bottom", param.bottom), ("top", param.top)):
        if "\ufffd" in "".join(texts):
            error = LayerError(f"the {kind} is not valid UTF-8", field=kind, help="save the file as UTF-8")
            yield layer.diagnostic(error)
    if any(not name or "\0" in name for name in param.top):
        yield layer.diagnostic(LayerError("a top's name is empty or holds a NUL", field="top", help="name it"))
    if not parser.in_place and any(top == bottom for top, bottom in zip(param.top, param.bottom, strict=False)):
        yield layer.diagnostic(cannot_run_in_place())


def cannot_run_in_place() -> LayerError:
    help = "give the top a new name, and use that in later layers"
    return LayerError("in place, Caffe refuses this layer or corrupts its result", field="top", help=help)


def _unknown_type(layer: Layer, suggest: bool) -> Diagnostic:
    name = type_of(layer.param)
    near = did_you_mean(name, (parser.type for parser in parsers())) if suggest else ""
    if layer.param.bottom:
        way_round = f"end the net before it with --outputs {layer.param.bottom[0]}"
    else:
        way_round = "make its tops inputs with --input-shape"
    help = f"{near}Add it with --plugin (and --proto for its fields), keep it with --custom-op {name}, or {way_round}"
    fields = [f"`{fault.field}`" for fault in layer.faults if fault.code == "unknown-field"]
    error = LayerError(f"unknown layer type `{name}`", field="type", code="unknown-layer", help=help)
    return layer.diagnostic(error, *[f"it has the unknown {', '.join(fields)}"] * bool(fields))


def _parse(op: OpBuilder, step: Step, parser: Parser, entry: Entry) -> list[Edge | None]:
    if parser.experimental:
        op.note("its parser is experimental, so compare the results with Caffe's")
    result = parser.parse(step.layer if parser.reads_text else entry.message, op)
    tops: list[Edge | None] = [result] if isinstance(result, Edge) else list(result)
    if len(tops) < len(step.tops):
        raise LayerError(f"the layer has {len(step.tops)} tops, but gives {len(tops)}", field="top")
    if op.learned is None and op.stored and not op.shares_its_name:
        op.weights()  # the files hold blobs that this layer has no use for, which this reports
    return _own(op, tops[: len(step.tops)])


def _own(op: OpBuilder, tops: Sequence[Edge | None]) -> list[Edge | None]:
    """Each top as a value of its own, which can take the blob's name."""
    unclaimed = {value for node in op.nodes for value in node.outputs.values()}
    owned = []
    for top in tops:
        keeps = top is None or top in unclaimed or (top.producer.type == "Data" and not op.bottoms)
        owned.append(top if keeps else op.add("Copy", top))
        unclaimed.discard(top)
    return owned


def _stand_in(context: Context, step: Step, op: OpBuilder, kind: str) -> list[Edge | None]:
    layer = step.layer
    node = context.graph.add_stand_in(kind, layer.name, op.bottoms, [None] * len(step.tops), layer.place)
    op.nodes.append(node)
    return list(node.outputs.values())


def _name(context: Context, step: Step, tops: Sequence[Edge | None], wiring: Wiring) -> None:
    """A blob's name goes to its input, if it has one, or else to its last version."""
    graph = context.graph
    for version, value in zip(step.tops, tops, strict=True):
        version.value = value
        if value is None:
            continue
        is_last = wiring.blobs[version.name] is version and version.name not in graph.inputs
        if is_last or value is graph.inputs.get(version.name):
            value.name = version.name
        else:
            value.name = graph.value_names.claim(f"{version.name}@{step.layer.name}")
