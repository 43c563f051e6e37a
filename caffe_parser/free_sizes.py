"""Making dynamic each size of an input that the net allows, for a runtime whose users feed any size."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from caffe_parser.diagnostics import ConversionError
from caffe_parser.graph import ComputeGraph, Shape
from caffe_parser.options import Options
from caffe_parser.preparation import prepared
from caffe_parser.targets.target import Target

_Sizes = tuple[int | str, ...]
_Axes = dict[tuple[str, int], str]  # a size's new name, by its input and its axis


def with_free_sizes(
    graph: ComputeGraph,
    load: Callable[[Options], ComputeGraph],
    target: Target,
    options: Options,
    inputs: Iterable[str],
) -> ComputeGraph:
    """The net loaded again, with as many sizes of these inputs dynamic as still convert."""
    shapes = {name: _as_the_net_reads(graph, name) for name in inputs}
    plain, groups = replace(options, fp16=False, dump_passes=None), [*filter(None, _groups(shapes))]

    def converted(axes: _Axes) -> ComputeGraph | None:
        freed = {
            name: tuple(axes.get((name, n), size) for n, size in enumerate(shape)) for name, shape in shapes.items()
        }
        freed = {name: shape for name, shape in freed.items() if shape != shapes[name]}
        try:
            free = load(replace(options, input_shape={**options.input_shape, **freed}))
            target.lower(prepared(free, target, plain), plain)
        except ConversionError:
            return None
        # Where sizes told a layer's fork, the net may now have been read otherwise.
        is_alike = free.notes == graph.notes
        return free if is_alike and takes(free, {name: x.shape for name, x in graph.inputs.items()}) else None

    if len(groups) > 1 and (free := converted({axis: name for group in groups for axis, name in group.items()})):
        return free
    best, axes = graph, _Axes()
    for group in groups:
        if free := converted(axes | group):
            best, axes = free, axes | group
    return best


def takes(graph: ComputeGraph, shapes: Mapping[str, Shape]) -> bool:
    """Whether inputs of these shapes suit every layer."""
    from caffe_parser.verify.inputs import fits, shapes_from

    if not all(name in shapes and fits(shapes[name], x.shape) for name, x in graph.inputs.items()):
        return False
    try:
        shapes_from(graph, {name: shapes[name] for name in graph.inputs})
    except ConversionError:
        return False
    return True


def _as_the_net_reads(graph: ComputeGraph, name: str) -> _Sizes:
    shape = tuple(size or -1 for size in graph.inputs[name].shape)
    has_channels_last = name in graph.preprocessing and graph.preprocessing[name].has_channels_last
    return tuple(shape[axis] for axis in (0, 3, 1, 2)) if has_channels_last else shape


def _groups(shapes: Mapping[str, _Sizes]) -> Iterator[_Axes]:
    """The pictures' sides, their batch, and the number of rows in the other inputs."""
    maps = [name for name, shape in shapes.items() if len(shape) == 4]
    # OpenPose gives its picture as 1 by 1, and leaves the size to the program.
    pictures = [name for name in maps if shapes[name][2:] != (1, 1)] or [x for x in maps if shapes[x][1] in (1, 3)]
    yield {
        (name, axis): side if len(pictures) == 1 else f"{side}{index}"
        for index, name in enumerate(pictures)
        for axis, side in ((2, "H"), (3, "W"))
    }
    yield {(name, 0): "N" for name in pictures}
    yield {(name, 0): f"N{index}" for index, name in enumerate(shapes) if name not in pictures}
