"""Which of a model's inputs and outputs stand for which of the net's."""

from collections.abc import Collection, Iterable

from caffe_parser.diagnostics import file_error, quoted
from caffe_parser.graph import ComputeGraph, Shape
from caffe_parser.graph.shape import show
from caffe_parser.verify.candidate import paired, possible_names
from caffe_parser.verify.inputs import fits
from caffe_parser.verify.onnx_model import OnnxModel


def input_ports(graph: ComputeGraph, model: OnnxModel) -> dict[str, str]:
    """The model's name for each input. It need not have one that it does not read."""
    ports = paired(graph.inputs, model.inputs)
    help = "check that the model was made from this net, and give `verify` the options that it was converted with"
    if unknown := without(model.inputs, ports.values()):
        message = f"the model takes {quoted(unknown)}, but the net's inputs are {quoted(graph.inputs) or 'none'}"
        raise file_error("wrong-model", message, model.path, help)
    for name, port in ports.items():
        ours, theirs = graph.inputs[name].shape, model.inputs[port]
        if theirs is not None and (len(ours) != len(theirs) or not fits(narrowed(ours, theirs), theirs)):
            message = f"the model takes `{port}` as {show(theirs)}, but the net's `{name}` is {show(ours)}"
            raise file_error("wrong-model", message, model.path, help)
    return ports


def narrowed(ours: Shape, theirs: Shape | None) -> Shape:
    """Our shape, with the model's size wherever ours is dynamic."""
    return tuple(a if isinstance(a, int) else b or a for a, b in zip(ours, theirs or ours, strict=True))


def output_names(graph: ComputeGraph, model: OnnxModel, shown: Collection[str]) -> dict[str, str]:
    """The model's name for each output. An inner value serves only for one that was asked for with --outputs."""
    offered = {name for name in model.outputs if name in shown}
    inner = shown if graph.options.outputs and not model.is_ours else ()
    found: dict[str, str] = {}
    for name, value in graph.outputs.items():
        aliases = [alias for alias in possible_names(value, model.is_ours) if alias not in graph.outputs]
        if matches := [each for each in (name, *aliases) if each in offered]:
            found[name] = matches[0]
        elif name in inner:
            found[name] = name
    return found | paired(without(graph.outputs, found), without(offered, found.values()))


def without(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The `names` that are not `taken`, in their order."""
    left_out = set(taken)
    return [name for name in names if name not in left_out]
