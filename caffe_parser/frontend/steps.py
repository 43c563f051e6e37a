"""The import of one layer: check it, run its parser and name its tops, or leave a placeholder."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from caffe_parser.diagnostics import LayerError, did_you_mean, quoted
from caffe_parser.frontend.builder import Context, OpBuilder
from caffe_parser.frontend.catalogue import Catalogue
from caffe_parser.frontend.dialects import Dialects
from caffe_parser.frontend.fields import cannot_run_in_place
from caffe_parser.frontend.fork import Parser
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.prototxt.checks import UnknownField, quantization_help, unread
from caffe_parser.frontend.prototxt.schema import LAYER
from caffe_parser.frontend.wiring import Step, Wiring
from caffe_parser.graph import FLOAT, Edge, Node, ShapeUnknown, Tensor, Value

# The types of placeholders: for a layer with no parser, for one with a fault, and for one that follows either.
UNSUPPORTED, FAULTY, UNCHECKED = "Unsupported", "Faulty", "Unchecked"
PLACEHOLDERS = (UNSUPPORTED, FAULTY, UNCHECKED)

_MOST_SUGGESTIONS = 100
_MOST_FAULTS = 20  # in one layer; more are almost surely a consequence


class ImportedLayer(NamedTuple):
    layer: Layer
    nodes: Sequence[Node]
    tops: Sequence[Edge | None]
    learned: Sequence[Tensor]
    is_valid: bool


class StepImporter(NamedTuple):
    context: Context
    catalogue: Catalogue
    dialects: Dialects
    wiring: Wiring

    def run(self, step: Step) -> ImportedLayer:
        layer, edges = step.layer, [version.edge for version in step.bottoms if version.edge]
        op = OpBuilder(self.context, layer, edges, [top.needed for top in step.tops])
        errors: list[LayerError] = []
        tops = None
        try:
            tops = self._tops(step, op, errors)
        except LayerError as error:
            errors.append(error)
        except ShapeUnknown:
            pass
        is_valid = tops is not None
        if tops is None:
            self.context.problems += [op.diagnostic(e) for e in errors[:_MOST_FAULTS] if e.code != "syntax"]
            kind = UNSUPPORTED if self.catalogue.first(layer) is None else FAULTY if errors else UNCHECKED
            op.nodes.append(self.context.graph.add_placeholder(kind, layer.name, edges, len(step.tops), layer.place))
            tops = list(op.nodes[-1].outputs.values())
        self._name(step, tops)
        return ImportedLayer(layer, op.nodes, tops, op.learned or [], is_valid)

    def _tops(self, step: Step, op: OpBuilder, errors: list[LayerError]) -> list[Edge | None] | None:
        """None if there are `errors`."""
        layer = step.layer
        if step.view:
            return _own(op, [op.bottom.reshape(op.bottoms[1].shape)])
        if layer.faults and any(fault.code == "syntax" for fault in layer.faults):
            errors += layer.faults[:1]
            return None
        if self.catalogue.first(layer) is None and self._is_replaced_by_inputs(step):
            return _own(op, [op.input(index, None) for index in range(len(step.tops))])
        errors += [*layer.faults, *step.errors]
        if errors and (layer.faults or self.catalogue.first(layer)):
            return None
        if (parser := self.dialects.choose(layer, op)) is None:
            raise self._unknown_type(layer)
        errors += self._misfits(layer, parser)
        return None if errors else self._parse(op, parser, errors)

    def _is_replaced_by_inputs(self, step: Step) -> bool:
        """An unknown layer with no bottoms, such as a Python data layer, gives way to --input-shape."""
        needed = (top.name in self.context.options.input_shape for top in step.tops if top.needed)
        return not step.layer.bottom and all(needed)

    def _misfits(self, layer: Layer, parser: Parser) -> Iterator[LayerError]:
        for fault in () if parser.ignores_rest else self.dialects.faults(layer, parser.schema):
            if not isinstance(fault, UnknownField):
                yield fault
            elif not parser.is_open:
                fault.notes = tuple(self.catalogue.owners(fault.field))
                fault.help = self.catalogue.advice(layer, fault.field)
                yield fault
        bottoms, tops = parser.counts
        for side, names, counts in (("bottom", layer.bottom, bottoms), ("top", layer.top, tops)):
            if len(names) not in counts:
                wanted = f"{counts[0]}" if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
                yield LayerError(f"the layer has {len(names)} {side}s, but takes {wanted}", field=side)
        if not parser.in_place and any(top == bottom for top, bottom in zip(layer.top, layer.bottom, strict=False)):
            yield cannot_run_in_place()

    def _parse(self, op: OpBuilder, parser: Parser, errors: list[LayerError]) -> list[Edge | None] | None:
        layer, op.dialects = op.layer, parser.dialects
        read: set[str] = set()
        if parser.experimental:
            op.note("its parser is experimental, so compare the results with Caffe's")
        result = parser.parse(layer.message(parser.schema, read), op)
        tops = list(result) if isinstance(result, list | tuple) else [result]
        if len(tops) < len(layer.top):
            raise LayerError(f"the layer has {len(layer.top)} tops, but gives {len(tops)}", field="top")
        # Caffe's own layers ignore each other's messages. In any other, whoever wrote a field meant something by it.
        is_stock = layer.kind in self.catalogue.stock.parsers and layer.kind not in self.catalogue.own
        if not (is_stock or parser.ignores_rest):
            errors += self._unread(layer, parser, read)
        # An unknown filler is let pass, unless values were to come from one.
        if not (parser.is_open or parser.ignores_rest) and (op.is_filled or not layer.bottom):
            errors += [
                fault for fault in layer.misfits(parser.schema) if isinstance(fault, UnknownField) and fault.is_filler
            ]
        if op.learned is None and op.stored and self.context.parameters.name_counts[layer.written_name] == 1:
            op.weights()  # the files hold blobs that this layer has no use for, which this reports
        return None if errors else _own(op, tops[: len(layer.top)])

    def _unread(self, layer: Layer, parser: Parser, read: set[str]) -> Iterator[LayerError]:
        help = "it may change the result: remove it if it does not, or read it in a --plugin"
        for path in dict.fromkeys(unread(layer.block, parser.schema, read)):
            if path.rpartition(".")[2] not in self.dialects.marks:
                message = f"the layer's parser does not read `{path}`"
                yield LayerError(message, field=path, code="unread-field", help=help)

    def _unknown_type(self, layer: Layer) -> LayerError:
        near = (
            did_you_mean(layer.kind, self.catalogue.kinds()) if len(self.context.problems) < _MOST_SUGGESTIONS else ""
        )
        if layer.bottom:
            way_round = f"end the net before it with --outputs {shlex.quote(','.join(dict.fromkeys(layer.bottom)))}"
        else:
            way_round = "make its tops inputs with --input-shape"
        help = f"{near}Add it with --plugin, keep it with --custom-op {shlex.quote(layer.kind)}, or {way_round}"
        help += ". `check --scaffold FILE.py` writes a plugin to fill in"
        if layer.type == "Python" and not self.context.options.python_path:
            help += ", and --python-path DIR runs the layer's own source to convert it"
        fields = [fault.field for fault in layer.misfits(LAYER) if isinstance(fault, UnknownField)]
        notes = [f"it has the unknown {quoted(fields)}"] * bool(fields)
        help = self.catalogue.advice(layer) or next(filter(None, map(quantization_help, (layer.type, *fields))), help)
        return LayerError(
            f"unknown layer type `{layer.kind}`", field="type", code="unknown-layer", help=help, notes=notes
        )

    def _name(self, step: Step, tops: Sequence[Edge | None]) -> None:
        """A blob's name goes to its input, if it has one, or else to its last version."""
        graph = self.context.graph
        for version, edge in zip(step.tops, tops, strict=True):
            version.edge = edge
            if edge is None or edge is graph.inputs.get(version.name):
                continue
            is_last = self.wiring.blobs[version.name] is version and version.name not in graph.inputs
            edge.name = version.name if is_last else graph.edge_names.claim(f"{version.name}@{step.layer.name}")


def _own(op: OpBuilder, tops: Sequence[Any]) -> list[Edge | None]:
    """Each top as a float32 edge of its own, which can take the blob's name."""
    values: list[Value | None] = [None if top is None else op.cast(top, FLOAT) for top in tops]
    unclaimed = {edge for node in op.nodes for edge in node.outputs.values()}
    owned = []
    for value in values:
        if value is not None and value.edge not in unclaimed and (op.bottoms or value.edge.producer.type != "Data"):
            value = op.add("Copy", value)
        owned.append(None if value is None else value.edge)
        unclaimed.discard(owned[-1])
    return owned
