"""Which layers a net has in TEST, at a level and with stages."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from caffe_parser.diagnostics import Diagnostic, LayerError, quoted
from caffe_parser.frontend.prototxt import Layer, Message, Prototxt
from caffe_parser.frontend.prototxt.checks import faults
from caffe_parser.frontend.prototxt.schema import LAYER, NET
from caffe_parser.options import Options


class Phases:
    """As in Caffe, the caller's phase and level replace the file's, and the caller's stages join the file's."""

    def __init__(self, prototxt: Prototxt, options: Options, problems: list[Diagnostic]) -> None:
        self._level, self._stages = options.level, set(options.stage)
        self._named: dict[str, None] = {}  # the stages that the rules name
        with suppress(LayerError):  # it is reported with the net's other fields
            self._stages.update(prototxt.head.message(NET).state.stage)
        active = {layer for layer in prototxt.layers if self._keeps(layer, problems)}
        active.update(_recalled_sources(prototxt.layers, active, options.input_shape))
        self.layers = [layer for layer in prototxt.layers if layer in active]
        self.removed = {top: layer for layer in prototxt.layers if layer not in active for top in layer.top}
        self.unknown_stages = [stage for stage in options.stage if stage not in self._named]

    def advice(self) -> str:
        """How to bring back a layer that the rules removed."""
        stages = f"give --stage, since the file has the stages {quoted(self._named)}, or " if self._named else "give "
        return f"{stages}--level or, for a data layer, --input-shape"

    def _keeps(self, layer: Layer, problems: list[Diagnostic]) -> bool:
        if "include" not in layer.block and "exclude" not in layer.block:
            return True
        # A rule that was not understood could remove the wrong layer.
        rules = {key: items for key, items in layer.block.items() if key in ("include", "exclude")}
        errors: list[LayerError] = [] if layer.faults else [*faults(rules, LAYER, everything=True)]
        if len(rules) > 1:
            errors.append(
                LayerError("the layer has both include and exclude rules", field="exclude", help="keep one kind")
            )
        problems += map(layer.diagnostic, errors)
        with suppress(LayerError):
            message = layer.message()
            held = [self._holds(rule) for rule in message.include or message.exclude]
            return any(held) == bool(message.include)
        return True

    def _holds(self, rule: Message) -> bool:
        self._named |= dict.fromkeys([*rule.stage, *rule.not_stage])
        return bool(
            (not rule.HasField("phase") or rule.phase == "TEST")
            and (not rule.HasField("min_level") or self._level >= rule.min_level)
            and (not rule.HasField("max_level") or self._level <= rule.max_level)
            and self._stages.issuperset(rule.stage)
            and self._stages.isdisjoint(rule.not_stage)
        )


def _recalled_sources(layers: Sequence[Layer], active: Collection[Layer], inputs: Collection[str]) -> Iterator[Layer]:
    """Data layers that the rules remove, but that alone give one of the `inputs`: many nets have only TRAIN's."""
    sources = [layer for layer in layers if not layer.bottom]
    fed = {top for layer in sources if layer in active for top in layer.top}
    for layer in sources:
        if fed.isdisjoint(layer.top) and any(top in inputs for top in layer.top):
            fed.update(layer.top)
            yield layer
