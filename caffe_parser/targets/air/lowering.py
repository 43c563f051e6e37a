"""Our graph as a graph of GE's ops, or every reason why it cannot be one."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError, Place
from caffe_parser.graph import ComputeGraph, Edge, Names, Node
from caffe_parser.graph.shape import show, static
from caffe_parser.targets.air import mappers  # noqa: F401 - importing registers them
from caffe_parser.targets.air.builder import AirBuilder
from caffe_parser.targets.air.names import fit, op_names
from caffe_parser.targets.air.registry import MAPPERS, at_most, refusal

_AXES = 4
_DETECTOR = "SSDDetectionOutput"


def lower(graph: ComputeGraph) -> ComputeGraph:
    """A new graph. Its notes say where its inputs and outputs are not Caffe's."""
    air = ComputeGraph(fit(graph.name))
    names, air.node_names = op_names(graph)
    values: dict[Edge, Edge] = {}
    problems: dict[Place, Diagnostic] = {}  # one for a layer, however many nodes it has
    for node in graph.nodes:
        g = AirBuilder(node)
        try:
            results = _mapped(g, [values[value] if value else None for value in node.inputs.values()])
        except LayerError as error:
            problems.setdefault(node.place, error.at(node.place))
            results = list(node.outputs.values())  # their shapes let the later layers be checked
        values.update(zip(node.outputs.values(), results, strict=True))
        _adopt(air, g.nodes, names[node])
    if problems:
        raise ConversionError(*problems.values())

    air.inputs = {blob: values[value] for blob, value in graph.inputs.items()}
    air.notes = [
        f"GE calls input `{blob}` `{value.producer.name}`"
        for blob, value in air.inputs.items()
        if value.producer.name != blob
    ]
    if any(static(value.shape) is None for value in air.inputs.values()):
        air.notes.append("GE's Caffe ops need numbers: give atc a list of batch or image sizes for the dynamic ones")
    _add_outputs(air, {blob: values[value] for blob, value in graph.outputs.items()})
    _drop_unread(air)
    return air


def _mapped(g: AirBuilder, inputs: Sequence[Edge | None]) -> Sequence[Edge]:
    node = g.source
    if node.type not in MAPPERS:
        raise refusal(f"no op of GE is known to compute `{node.type}` as Caffe does")
    if node.type != "Const":  # a constant is its reader's fault
        ranks = [value.rank for value in (*node.operands, *node.outputs.values())]
        at_most(_AXES, "a blob's number of axes", *ranks)
    if any(value and value.producer.type == _DETECTOR for value in inputs):
        raise refusal("it reads detections, which GE lays out otherwise than Caffe")
    results = MAPPERS[node.type](g, *inputs, **node.attrs)
    return [results] if isinstance(results, Edge) else results


def _adopt(air: ComputeGraph, nodes: Sequence[Node], name: str) -> None:
    """The last op takes the name, and the others `<name>/<type>`, so that atc's errors lead back to the layer."""
    for node in nodes:
        node.name = name if node is nodes[-1] else air.node_names.claim(f"{name}/{node.type}")
    air.nodes.extend(nodes)


def _add_outputs(air: ComputeGraph, outputs: dict[str, Edge]) -> None:
    blobs, listed = Names(outputs), set[Edge]()
    for blob, value in outputs.items():
        source = value.producer
        if source.type == _DETECTOR:
            count = blobs.claim(f"{blob}/count")
            air.outputs[count] = source.outputs["out_boxnum"]
            air.notes.append(
                f"`{blob}` has GE's layout, {show(value.shape)}: for each image, rows of (image, label, score, xmin, "
                f"ymin, xmax, ymax, unused) in no set order; column 0 of `{count}` (int32) counts the valid rows"
            )
        # GE drops an output that is listed twice, and its older loaders forget which port an output is.
        if source.type in ("Data", "Const") or value in listed or value is not source.output:
            g = AirBuilder(source)
            value = g.op("Identity", value)
            _adopt(air, g.nodes, air.node_names.claim(f"{source.name}/Identity"))
        air.outputs[blob] = value
        listed.add(value)
    if len(air.outputs) > 1:
        air.notes.append("GE knows the outputs by number, in the order listed here")


def _drop_unread(air: ComputeGraph) -> None:
    needed = {value.producer for value in (*air.inputs.values(), *air.outputs.values())}
    for node in reversed(air.nodes):
        if node in needed:
            needed.update(value.producer for value in node.operands)
    air.nodes = deque(node for node in air.nodes if node in needed)
