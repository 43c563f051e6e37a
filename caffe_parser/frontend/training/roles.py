"""What a layer does in training, as far as its text shows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.catalogue import Catalogue
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.training.stated import stock_shape


class Roles:
    """The losses and the data layers among a file's layers, of any phase, known here or not."""

    def __init__(self, layers: Sequence[Layer], catalogue: Catalogue) -> None:
        self.unknown = {layer for layer in layers if catalogue.first(layer) is None}
        # A Python loss is one still, though --python-path has its source.
        suspects = self.unknown | {x for x in layers if x.type == "Python" and x.kind not in catalogue.own}
        # Faster R-CNN's ProposalTargetLayer and its copies. They read labels as a loss does, and count as one.
        self.samplers = {x for x in suspects if "ProposalTarget" in x.kind and x.bottom[1:] and x.top[1:]}
        self.losses = {x for x in suspects if catalogue.is_training_only(x) or _scores(x)} | self.samplers
        targets = {name for layer in self.losses for name in layer.bottom[1:]}
        # Another layer with no bottoms may well compute a constant, which must not become an input.
        own = (x for x in self.unknown if not x.bottom and (_is_named_data(x) or not targets.isdisjoint(x.top[1:])))
        stock = [x for x in layers if not x.bottom and (y := catalogue.first(x)) and y.fork is catalogue.stock]
        self.data = {*own, *(x for x in stock if catalogue.is_data(x) and x.type != "DummyData")}
        self.inputs = {*self.data, *(x for x in stock if x.type == "Input")}

    def has_shape(self, layer: Layer, top: int) -> bool:
        """Whether a layer with no bottoms gives this top its whole shape. A fault in its text is reported elsewhere."""
        if layer in self.unknown or layer not in self.inputs:
            return layer not in self.unknown
        with suppress(LayerError):
            if layer.type == "Input":
                return bool(layer.message().input_param.shape)
            return layer.type == "MemoryData" if top else all(stock_shape(layer.message()))
        return True

    @staticmethod
    def learns(layer: Layer) -> bool:
        """Whether it is a convolution, a product or their like. In every fork those have a `num_output`."""
        return any(layer.within(message, "num_output") for message in layer.block)

    def bypass_samplers(self, layers: Sequence[Layer]) -> Iterator[str]:
        """A two-stage detector trains its second stage on a sample of the proposed regions. Inference takes them all.

        So the layers that read the sample are made to read the proposals. Yields a note for each sample.
        """
        samplers: dict[str, Layer] = {}
        bypassed: dict[Layer, None] = {}
        for layer in layers:
            for index, name in enumerate(layer.bottom):
                if name in samplers and name not in layer.top:
                    layer.bottom[index] = samplers[name].bottom[0]
                    bypassed[samplers[name]] = None
            for name in layer.top:
                samplers.pop(name, None)
            if layer in self.samplers:
                samplers[layer.top[0]] = layer
        for layer in bypassed:
            yield f"`{layer.name}` samples regions for training, so `{layer.bottom[0]}` replaces `{layer.top[0]}`"


def _is_named_data(layer: Layer) -> bool:
    return "data" in layer.kind.lower()


def _scores(layer: Layer) -> bool:
    """A loss that its type does not name: one with a `loss_weight`, or a Python class that is called so."""
    with suppress(LayerError):
        if "loss_weight" in layer.block and any(layer.message().loss_weight):
            return True
    python_class = layer.kind.rpartition(".")[2] if layer.type == "Python" else ""
    return len(layer.bottom) > 1 and bool(re.search("(?i)loss|accuracy", python_class))
