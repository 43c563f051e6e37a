"""A two-stage detector trains its second stage on a sample of the proposed regions. Inference takes them all."""

from collections.abc import Iterator, Sequence

from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.training.roles import Roles


def bypass_samplers(layers: Sequence[Layer], roles: Roles) -> Iterator[str]:
    """Let the layers that read the sample read the proposals instead. Yields a note for each sample."""
    samplers: dict[str, Layer] = {}
    bypassed: dict[Layer, None] = {}
    for layer in layers:
        for index, name in enumerate(layer.bottom):
            if name in samplers and name not in layer.top:
                layer.bottom[index] = samplers[name].bottom[0]
                bypassed[samplers[name]] = None
        for name in layer.top:
            samplers.pop(name, None)
        if layer in roles.samplers:
            samplers[layer.top[0]] = layer
    for layer in bypassed:
        yield f"`{layer.name}` samples regions for training, so `{layer.bottom[0]}` stands in for `{layer.top[0]}`"
