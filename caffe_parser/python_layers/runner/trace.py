"""A layer's graph, from its code's run on placeholders."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from caffe_parser.diagnostics import ConversionError, Place
from caffe_parser.graph import Array, ComputeGraph, Edge, GraphBuilder, Shape, Value, show, static
from caffe_parser.graph.compute_graph import needed
from caffe_parser.ops import new_registry
from caffe_parser.python_layers.messages import Instruction, Program, Request
from caffe_parser.python_layers.runner.importer import Importer
from caffe_parser.python_layers.runner.instance import CORRECT, FAULT, Instance, Watchdog, Weights
from caffe_parser.python_layers.runner.pycaffe import SizedBlob, TracedBlob
from caffe_parser.python_layers.runner.samples import shape_of
from caffe_parser.python_layers.tracing import rewrites, sized  # noqa: F401 - importing adds the rewrites
from caffe_parser.python_layers.tracing.building import built, steps_behind
from caffe_parser.python_layers.tracing.refusals import STATELESS, refuse
from caffe_parser.python_layers.tracing.sizes import GIVE_SIZES, PINNED, PINS
from caffe_parser.python_layers.tracing.steps import PLACE_BITS, RECORD, Snapshot
from caffe_parser.python_layers.tracing.traced import Traced
from caffe_parser.verify.reference import evaluate

_REMEMBERS = "the layer uses data from the pass before, which it has kept or has left in a top"


class Trace(NamedTuple):
    """`inputs` has the graph's input for each distinct bottom."""

    graph: ComputeGraph
    inputs: dict[str, Edge]
    tops: dict[str, Edge]
    overwritten: dict[str, Edge]

    def results(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        """The tops and the bottoms after a pass, by the ops' kernels."""
        wanted = self.inputs | self.overwritten | self.tops
        try:
            arrays = evaluate(wanted.values(), {edge: inputs[name] for name, edge in self.inputs.items()})
        except ConversionError as error:
            refuse(f"the traced graph fails where the code does not: {error.diagnostics[0].message}")
        return {name: arrays[edge] for name, edge in wanted.items()}

    def program(self) -> Program:
        """The nodes that are needed, in a form that can be sent."""
        numbers = {edge: number for number, edge in enumerate(self.inputs.values())}
        steps: list[Instruction | Array] = []
        for node in needed(self.graph.nodes, [*self.tops.values(), *self.overwritten.values()]):
            if node.type != "Data":
                ports = {port: numbers[edge] if edge else None for port, edge in node.inputs.items()}
                constant = node.output.constant
                steps.append(constant.numpy() if constant else Instruction(node.type, ports, node.attrs))
                numbers |= {edge: number for number, edge in enumerate(node.outputs.values(), len(numbers))}
        written = {name: numbers[edge] for name, edge in self.overwritten.items()}
        return Program(steps, [numbers[edge] for edge in self.tops.values()], written)


class _Builder(GraphBuilder):
    _may_hold_half = False  # as in any parser


def traced(importer: Importer, watchdog: Watchdog, request: Request, weights: Weights) -> Trace:
    """The graph is that of the first pass. A second shows whether any data is carried over."""
    RECORD.clear()
    sized.RESULTS.clear()
    graph = ComputeGraph("layer", new_registry())
    builder = _Builder(graph, "layer", Place())
    inputs = {name: Value(builder, graph.add_input(name, shape_of(x), Place())) for name, x in request.inputs.items()}

    started = partial(Instance, importer, watchdog, request, weights=weights)
    is_static = all(static(x.edge.shape) is not None for x in inputs.values())
    tops, overwritten = (_static if is_static else _dynamic)(builder, request, inputs, started)
    named = inputs, dict(zip(request.tops, tops, strict=True)), overwritten
    return Trace(graph, *({name: value.edge for name, value in values.items()} for values in named))


def _static(
    builder: GraphBuilder, request: Request, inputs: Mapping[str, Value], started: Callable[..., Instance]
) -> tuple[list[Value], dict[str, Value]]:
    blobs = {name: TracedBlob(x.shape) for name, x in inputs.items()}
    constants = {name: x for name, x in request.inputs.items() if isinstance(x, np.ndarray)}
    for name, values in constants.items():
        blobs[name].data[...] = values
    instance = started(blobs, TracedBlob)  # until the first pass, Caffe's other blobs hold zeros

    def one_pass() -> tuple[dict[int, Value], list[Snapshot], dict[str, Snapshot]]:
        """The bottoms by their steps' numbers, the tops, and the bottoms that were written into."""
        bottoms, memories = {}, {}
        for name, blob in blobs.items():
            blob.reshape(*inputs[name].shape)
            memories[name] = blob.data
            if name in constants:
                memories[name][...] = constants[name]
            else:  # with sample numbers that any index or logarithm takes
                memories[name][...] = Traced.made_by(None, (), {}, np.full(blob.shape, 0.5, np.float32))
                bottoms[memories[name].marks.item(0) >> PLACE_BITS] = inputs[name]
        before = {name: x.identity() for name, x in memories.items() if name not in request.tops}
        instance.forward()
        after = {name: memories[name].snapshot() for name in before}
        tops = [blob.data.snapshot() for blob in instance.tops]
        return bottoms, tops, {name: x for name, x in after.items() if x.key() != before[name]}

    bottoms, tops, written = one_pass()
    _check_shapes(instance, request)
    results = built(builder, bottoms, [*tops, *written.values()])
    _, later_tops, later_written = one_pass()
    if any(step.number in bottoms for step in steps_behind([*later_tops, *later_written.values()])):
        refuse(_REMEMBERS, STATELESS, lines=instance.lines())
    return results[: len(tops)], dict(zip(written, results[len(tops) :], strict=True))


def _dynamic(
    builder: GraphBuilder, request: Request, inputs: Mapping[str, Value], started: Callable[..., Instance]
) -> tuple[list[Value], dict[str, Value]]:
    def unknown(shape: Shape) -> Value:
        return Value(builder, builder.graph.add_input(builder.graph.edge_names.claim("other"), shape, Place()))

    leftover = unknown(())
    blobs = {name: SizedBlob(leftover, x) for name, x in inputs.items()}
    memories = {name: blob.data for name, blob in blobs.items()}
    instance = started(blobs, lambda: SizedBlob(leftover))

    def one_pass(bottoms: Mapping[str, Value]) -> tuple[list[Value], dict[str, Value]]:
        for name, x in bottoms.items():
            blobs[name].start_with(memories[name], x)
        instance.forward()
        written = {name: x.read() for name, x in memories.items() if x.read() is not bottoms[name]}
        return [blob.data.read() for blob in instance.tops], {k: x for k, x in written.items() if k not in request.tops}

    tops, written = one_pass(inputs)
    _check_shapes(instance, request)
    if leftover.edge in _read_by([*tops, *written.values()]):
        refuse(PINS, GIVE_SIZES, PINNED, instance.lines())
    later_tops, later_written = one_pass({name: unknown(x.edge.shape) for name, x in inputs.items()})
    if _read_by([*later_tops, *later_written.values()]) & {x.edge for x in (leftover, *inputs.values())}:
        refuse(_REMEMBERS, STATELESS, lines=instance.lines())
    return tops, written


def _read_by(values: Sequence[Value]) -> set[Edge]:
    """The edges whose numbers go into them."""
    edges, pending = set[Edge](), [x.edge for x in values]
    while pending:
        if (edge := pending.pop()) not in edges:
            edges.add(edge)
            pending += [x for port, x in edge.producer.inputs.items() if x and edge.producer.op.reads(port)]
    return edges


def _check_shapes(instance: Instance, request: Request) -> None:
    for name, blob in zip(request.tops, instance.tops, strict=True):
        if isinstance(blob.count, int) and not blob.count:
            fault = f"the shape {show(blob.shape)}, which holds nothing" if blob.shape else "no shape"
            refuse(f"the layer's code gives the top `{name}` {fault}", CORRECT, FAULT, instance.lines())
