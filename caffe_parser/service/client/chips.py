"""What a chip cannot take, by atc's manual and CANN's tables of kernels. A chip that is not listed is left to atc."""

import re
from collections.abc import Iterator

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import ConversionError, Diagnostic, failure
from caffe_parser.graph import ComputeGraph, Node, Shape, Trait
from caffe_parser.verify.inputs import shapes_from

_OLD = r"Ascend(310|310P\d*|910(|A|B|Pro[AB]|PremiumA))"  # the 310, the 310P and the first 910
_310B, _035 = r"Ascend310B\d*", r"Ascend035\w*"
_KEEPING = ("must_keep_origin_dtype", "origin")


def _is(chips: str, ascend: pb.AscendOptions) -> bool:
    return bool(re.fullmatch(chips, ascend.soc_version))


def precision_mode(ascend: pb.AscendOptions) -> str:
    """The mode that the job names, in either of atc's two flags."""
    return ascend.precision_mode.lower() or ascend.flags.get("precision_mode_v2", "")


def size_sets(ascend: pb.AscendOptions) -> list[tuple[int, ...]]:
    """Each set of sizes that atc is to compile the model for."""
    dims = filter(None, ascend.flags.get("dynamic_dims", "").split(";"))
    return [
        *((size,) for size in ascend.dynamic_batch_size),
        *((size.height, size.width) for size in ascend.dynamic_image_size),
        *(tuple(map(int, sizes.split(","))) for sizes in dims),
    ]


def check_chip(ascend: pb.AscendOptions) -> None:
    """Refuse the options that the chip takes for no net."""
    chip, mode = ascend.soc_version, precision_mode(ascend)
    if re.search("bf(loat)?16", mode) and _is(f"{_OLD}|{_035}", ascend):
        help = "use `allow_mix_precision` or `force_fp32`"
        raise failure("chip-unsupported", f"{chip} has no bfloat16, which the precision mode `{mode}` needs", help)
    if size_sets(ascend) and _is(_035, ascend):
        raise failure("chip-unsupported", f"{chip} takes no dynamic sizes", "give numbers in --input-shape")


def without_float32(graph: ComputeGraph, job: pb.Job) -> Iterator[Node]:
    """The nodes that the chip can compute only in float16."""
    is_old = _is(_OLD, job.ascend)
    lacks_maximum = _is(_310B, job.ascend) and job.format == pb.FORMAT_ONNX
    for node in graph.nodes:
        is_pooling = node.type in ("Pooling", "MaxPoolWithMask") and not node.attrs.get("global_pooling")
        has_matrix = node.has(Trait.HALF) and node.op.cost is not None
        if (is_old and (has_matrix or is_pooling)) or (lacks_maximum and is_pooling and not node.attrs.get("mode")):
            yield node


def check_net_on_chip(graph: ComputeGraph, job: pb.Job, *, is_half: bool) -> None:
    """Refuse a precision mode or dynamic sizes that the chip, or the net, cannot take. `is_half` is --fp16."""
    ascend, chip, sets = job.ascend, job.ascend.soc_version, size_sets(job.ascend)
    if precision_mode(ascend) in _KEEPING and not is_half and (node := next(without_float32(graph, job), None)):
        message = f"{chip} has no float32 kernel for this layer, which the mode `{precision_mode(ascend)}` needs"
        help = "use `force_fp32`, which takes float16 only where it must"
        raise ConversionError(Diagnostic("chip-unsupported", message, node.place, help))
    if not sets and any(-1 in shape.dims for shape in ascend.input_shape) and _is(f"{_310B}|{_035}", ascend):
        help = "list the sizes with --dynamic-batch-size or --dynamic-image-size, or give numbers in --input-shape"
        raise failure("chip-unsupported", f"{chip} takes no size that may be anything within a range", help)
    if sets and (node := next((node for node in graph.nodes if node.type == "Filter"), None)):
        message = "only a run can tell the size of this layer's result, which rules out a list of dynamic sizes"
        help = "give numbers in --input-shape, or end the net before it with --outputs"
        raise ConversionError(Diagnostic("chip-unsupported", message, node.place, help))
    for sizes in sets if "dynamic_dims" not in ascend.flags else ():
        shapes_from(graph, {name: filled(x.shape, sizes) for name, x in graph.inputs.items()})


def filled(shape: Shape, sizes: tuple[int, ...]) -> Shape:
    """An input's shape, with these sizes for its dynamic ones."""
    given = iter(sizes)
    return tuple(dim if isinstance(dim, int) else next(given, dim) for dim in shape)
