"""Our graph as a graph of GE's ops, or every reason why it cannot be one."""

from collections import deque
from collections.abc import Sequence

from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError, Place
from caffe_parser.graph import BOOL, ComputeGraph, Edge, Node, Registry
from caffe_parser.graph.compute_graph import needed
from caffe_parser.graph.formula import arguments
from caffe_parser.graph.shape import static
from caffe_parser.targets.air.builder import INT32, AirBuilder, held
from caffe_parser.targets.air.mappers import MAPPERS
from caffe_parser.targets.air.mapping import CAFFE_AXES, MOST_AXES, most_axes
from caffe_parser.targets.air.names import fit, op_names
from caffe_parser.targets.air.refusals import at_most, refusal


def lower(graph: ComputeGraph) -> ComputeGraph:
    """A new graph. Its notes say where its inputs and outputs are not Caffe's."""
    air = ComputeGraph(fit(graph.name), Registry())
    names, air.node_names = op_names(graph)
    values: dict[Edge, Edge] = {}
    problems: dict[Place, Diagnostic] = {}  # one for a layer, however many nodes it has
    for node in graph.nodes:
        g = AirBuilder(node, graph)
        try:
            results = _mapped(g, {port: x and values[x] for port, x in node.inputs.items()})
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
    air.nodes = deque(needed(air.nodes, [*air.inputs.values(), *air.outputs.values()]))
    return air


def _mapped(g: AirBuilder, inputs: dict[str, Edge | None]) -> Sequence[Edge]:
    node = g.source
    if (mapper := MAPPERS.find(node)) is None:
        if node.type in MAPPERS:
            at_most(MOST_AXES, "a blob's number of axes", most_axes(node))
            at_most(CAFFE_AXES, "a blob's number of axes", most_axes(node))
        if node.type == "NonZero":
            raise refusal("only a run can tell the size of its result")
        raise refusal(f"no op of GE is known to compute `{node.type}` as Caffe does")
    # GE's counts are int32, and Caffe's blobs floats.
    data = {
        port: (x, ours) for port, x in inputs.items() if x and (ours := node.inputs[port]) and node.op.is_data(port)
    }
    inputs |= {port: g.cast(x, held(ours.dtype)) for port, (x, ours) in data.items()}
    # Few of the ops that move values take truth values.
    if moves_truths := node.op.kinds == "bif" and node.op.gives is None and node.output.dtype == BOOL:
        inputs |= {port: g.cast(x, INT32) for port, (x, _) in data.items()}
    operands, attrs = arguments(inputs, node.attrs, g.size, g.arithmetic)
    results = mapper(g, *operands, **attrs)
    return [g.cast(y, BOOL) if moves_truths else y for y in ([results] if isinstance(results, Edge) else results)]


def _adopt(air: ComputeGraph, nodes: Sequence[Node], name: str) -> None:
    """The last op takes the name, and the others `<name>/<type>`, so that atc's errors lead back to the layer."""
    for node in nodes:
        node.name = name if node is nodes[-1] else air.node_names.claim(f"{name}/{node.type}")
    air.nodes.extend(nodes)


def _add_outputs(air: ComputeGraph, outputs: dict[str, Edge]) -> None:
    listed = set[Edge]()
    for blob, value in outputs.items():
        source = value.producer
        # GE drops an output that is listed twice, and its older loaders forget which port an output is.
        if source.type in ("Data", "Const") or value in listed or value is not source.output:
            g = AirBuilder(source, air)
            value = g.op("Identity", value)
            _adopt(air, g.nodes, air.node_names.claim(f"{source.name}/Identity"))
        air.outputs[blob] = value
        listed.add(value)
    if len(air.outputs) > 1:
        air.notes.append("GE knows the outputs by number, in the order listed here")
