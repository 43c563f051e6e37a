"""The graph for Graphviz. A constant is a line in the op that reads it, and layers that failed are coloured."""

from collections.abc import Iterator

from caffe_parser.diagnostics import failure, printable
from caffe_parser.extras import needing_extra
from caffe_parser.frontend.steps import FAULTY, PLACEHOLDERS, UNCHECKED, UNSUPPORTED
from caffe_parser.graph import ComputeGraph, Edge, Node
from caffe_parser.graph.shape import show

_FILLS = {"Data": "lightblue", UNSUPPORTED: "salmon", FAULTY: "orange", UNCHECKED: "lightgrey"}
_LONGEST, _MOST_LINES = 100, 16  # old releases of Graphviz read no string of more than 16 kB
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})  # labels take entities, as HTML does


def dot_text(graph: ComputeGraph) -> str:
    outputs = {value.producer for value in graph.outputs.values()}
    drawn = [node for node in graph.nodes if node.type != "Const" or node in outputs]
    ids = {node: f"n{index}" for index, node in enumerate(drawn)}
    lines = [f'label={_label([graph.name])} labelloc=t node [shape=box style="rounded,filled" fillcolor=white]']
    for node, name in ids.items():
        fill = f" fillcolor={_FILLS[node.type]}" if node.type in _FILLS else ""
        lines.append(f"{name} [label={_label(list(_described(node)))}{fill}]")
        lines += [f"{ids[x.producer]} -> {name}" for x in node.operands if x.producer in ids]
    for index, (name, value) in enumerate(graph.outputs.items()):
        lines.append(f"out{index} [label={_label([name])} shape=ellipse fillcolor=palegreen]")
        lines.append(f"{ids[value.producer]} -> out{index}")
    return "digraph net {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def svg_text(graph: ComputeGraph) -> str:
    with needing_extra("pictures", "a picture of the graph"):
        import graphviz
    try:
        return str(graphviz.pipe_string("dot", "svg", dot_text(graph), encoding="utf-8", quiet=True))
    except graphviz.ExecutableNotFound:
        message, help = "Graphviz's `dot` is not on the PATH", "install Graphviz, or dump to a .dot file"
    except (graphviz.CalledProcessError, OSError) as error:
        message, help = f"Graphviz failed: {str(error)[:300]}", "draw less with --outputs, or dump to a .dot file"
    raise failure("cannot-draw", message, help)


def _described(node: Node) -> Iterator[str]:
    yield node.name
    yield f"{node.place.layer_type} ({node.type.lower()})" if node.type in PLACEHOLDERS else node.type
    yield from (f"{port}: {_shape(x)}" for port, x in node.inputs.items() if x and x.constant)
    yield from (f"\u2192 {y.name} {_shape(y)}".rstrip() for y in node.outputs.values())


def _shape(value: Edge) -> str:
    return "" if value.desc.shape is None else show(value.shape)


def _label(lines: list[str]) -> str:
    shown = [*lines[:_MOST_LINES], *["\u2026"] * (len(lines) > _MOST_LINES)]
    cut = (line if len(line) <= _LONGEST else f"{line[:_LONGEST]}\u2026" for line in map(printable, shown))
    return '"' + "\\n".join(line.translate(_ESCAPES) for line in cut) + '"'
