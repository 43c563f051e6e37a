"""From the names in another tool's table to the values of our graph."""

from pathlib import Path

from caffe_parser.diagnostics import ConversionError, file_error, quoted
from caffe_parser.graph import ComputeGraph, Edge, Trait
from caffe_parser.int8.activations import Range, limits, passes_on
from caffe_parser.int8.layers import layers_of
from caffe_parser.int8.tables import Table

_STRANGE_SHARE = 0.2  # of a table's names, that may be of layers which the other tool added or we left out
_UNNAMED = "(Unnamed "  # TensorRT's name for a value that a later layer overwrites in place


def other_net(path: Path, why: str) -> ConversionError:
    """The error for a file of ranges that does not fit."""
    help = "give the file that was made for this net and these options, or use --calibrate in its place"
    return file_error("bad-ranges", f"the ranges are for another net: {why}", path, help)


def matched(table: Table, path: Path, imported: ComputeGraph, graph: ComputeGraph) -> dict[Edge, Range]:
    """The ranges of the values of `graph`, which the passes made of `imported`."""
    places = _layer_inputs(imported) if table.by_layer else _blobs(imported)
    names = [name for name in table.ranges if not name.startswith(_UNNAMED)]
    strange = [name for name in names if name not in places]
    # With --outputs the rest of the net was not read, so the table may well name more.
    if len(strange) > _STRANGE_SHARE * len(names) and not imported.options.outputs:
        raise other_net(path, f"this one has no {'layer' if table.by_layer else 'blob'} {quoted(strange)}")
    for layer in layers_of(imported).values():
        if (count := table.weight_steps.get(layer.name, 1)) not in (
            1,
            layer.groups,
            layer.outputs,
            layer.outputs // layer.groups,
        ):
            raise other_net(path, f"`{layer.name}` has {count:,} output channels there, and {layer.outputs:,} here")
    given: dict[Edge, Range] = {}
    for name, covered in table.ranges.items():
        if covered and (value := places.get(name)):
            given[value] = Range.around(covered, given.get(value, covered))
    by_name, within = {value.name: each for value, each in _passed_on(imported, given).items()}, limits(graph)
    ranges = {
        y: each for y in within if y.name in by_name and (each := by_name[y.name].within(within[y])).low < each.high
    }
    if not any(layer.x in ranges for layer in layers_of(graph).values()):
        raise other_net(path, "it has none for the input of any convolution or product")
    unused = f", but the net has no {quoted(strange)}" * bool(strange)
    graph.notes.append(f"int8 has the ranges in {path.name}, which is {table.kind}{unused}")
    return ranges


def _layer_inputs(graph: ComputeGraph) -> dict[str, Edge]:
    first = {node.place.layer: node.operands[0] for node in reversed(graph.nodes) if node.inputs}
    return first | {layer.name: layer.x for layer in layers_of(graph).values()}


def _blobs(graph: ComputeGraph) -> dict[str, Edge]:
    """To another tool, an input is what the net reads: the result of our own preprocessing, if there is any."""
    blobs = {y.name: y for node in graph.nodes if node.type != "Const" for y in node.outputs.values()}
    for name in graph.preprocessing:
        for node in graph.nodes:
            if node.operands[:1] == [blobs[name]] and node.place == graph.inputs[name].producer.place:
                blobs[name] = node.output
    return blobs


def _passed_on(graph: ComputeGraph, given: dict[Edge, Range]) -> dict[Edge, Range]:
    """A range also serves the values before and after an op that only passes values on."""
    ranges, readers = dict(given), graph.reader_counts()
    for node in reversed(graph.nodes):
        if passes_on(node) and (known := [ranges[y] for y in node.outputs.values() if y in ranges]):
            is_same = node.has(Trait.KEEPS_ORDER) and any(y in given for y in node.outputs.values())
            for x in node.data:
                # Else some of its values go elsewhere, where it would matter that they were cut off.
                if is_same or (len(known) == len(node.outputs) and readers[x] == 1):
                    ranges.setdefault(x, Range.around(*known))
    for node in graph.nodes:
        if passes_on(node) and all(x in ranges for x in node.data):
            for y in node.outputs.values():
                ranges.setdefault(y, Range.around(*(ranges[x] for x in node.data)))
    return ranges
