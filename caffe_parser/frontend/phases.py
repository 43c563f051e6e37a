"""Which layers a net has in TEST, at a level and with stages."""

from collections.abc import Collection, Iterator, Sequence

from caffe_parser._generated.caffe_pb2 import TEST, NetStateRule
from caffe_parser.diagnostics import Diagnostic, LayerError
from caffe_parser.frontend.prototxt import Layer, Prototxt
from caffe_parser.options import Options


def active_layers(prototxt: Prototxt, options: Options, problems: list[Diagnostic]) -> list[Layer]:
    """As in Caffe, the caller's phase and level replace the file's, and the caller's stages join the file's."""
    stages = {*prototxt.net.state.stage, *options.stage}
    active = set()
    for layer in prototxt.layers:
        include, exclude = layer.param.include, layer.param.exclude
        # A rule that was not understood could remove the wrong layer.
        unread = [f for f in layer.faults if f.field.startswith(("include", "exclude")) and f.code != "syntax"]
        problems += map(layer.diagnostic, unread)
        layer.faults = [fault for fault in layer.faults if fault not in unread]
        if include and exclude:
            error = LayerError("the layer has both include and exclude rules", field="exclude", help="keep one kind")
            problems.append(layer.diagnostic(error))
        if any(_holds(rule, options.level, stages) for rule in include or exclude) == bool(include):
            active.add(layer)
    active.update(_recalled_sources(prototxt.layers, active, options.input_shape))
    return [layer for layer in prototxt.layers if layer in active]


def _recalled_sources(layers: Sequence[Layer], active: Collection[Layer], inputs: Collection[str]) -> Iterator[Layer]:
    """Data layers that the rules remove, but that alone give one of the `inputs`: many nets have only TRAIN's."""
    sources = [layer for layer in layers if not layer.param.bottom]
    fed = {top for layer in sources if layer in active for top in layer.param.top}
    for layer in sources:
        if fed.isdisjoint(layer.param.top) and any(top in inputs for top in layer.param.top):
            fed.update(layer.param.top)
            yield layer


def _holds(rule: NetStateRule, level: int, stages: Collection[str]) -> bool:
    return (
        (not rule.HasField("phase") or rule.phase == TEST)
        and (not rule.HasField("min_level") or level >= rule.min_level)
        and (not rule.HasField("max_level") or level <= rule.max_level)
        and all(stage in stages for stage in rule.stage)
        and not any(stage in stages for stage in rule.not_stage)
    )
