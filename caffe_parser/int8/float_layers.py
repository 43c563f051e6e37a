"""--min-snr: few layers to leave in float, so that the model reaches a signal-to-noise ratio.

The noise of each rounding is measured alone. A value stays rounded as long as an int8 layer writes or reads it, so
layers go to float in the sets that remove most noise for their number. Whole models then show how many are needed.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from caffe_parser.graph import Edge
from caffe_parser.int8.layers import Layer
from caffe_parser.int8.quantizer import Quantizer
from caffe_parser.int8.rewrite import Plan
from caffe_parser.targets.target import Progress


class _Rounding(NamedTuple):
    plan: Plan  # with nothing else in it
    layers: tuple[Layer, ...]  # that need it


def float_layers(
    quantizer: Quantizer, noise_of: Callable[[Plan], float], is_enough: Callable[[Plan], bool], progress: Progress
) -> list[Layer]:
    """None of them can go back to int8 alone. They are all the layers if nothing less is enough."""

    @cache
    def suffice(layers: frozenset[Layer]) -> bool:
        return is_enough(quantizer.plan(layers))

    if suffice(frozenset()):
        return []
    roundings, noises = list(_roundings(quantizer)), dict[tuple[Layer, ...], float]()
    for done, (plan, layers) in enumerate(roundings, 1):
        noises[layers] = noises.get(layers, 0) + noise_of(plan)
        progress(done, len(roundings))
    order = _best_first(noises)
    kept = order[: bisect_left(range(len(order)), True, 1, key=lambda count: suffice(frozenset(order[:count])))]
    for done, layer in enumerate(tried := kept[::-1], 1):
        if suffice(frozenset(kept) - {layer}):
            kept.remove(layer)
        progress(done, len(tried))
    return kept


def _roundings(quantizer: Quantizer) -> Iterator[_Rounding]:
    placement, needing = quantizer.placement(), dict[Edge, list[Layer]]()
    for layer, weights in quantizer.weights.items():
        yield _Rounding(Plan(weights={layer: weights}), (layer,))
        for value, is_needed in ((layer.x, layer.rounds_input), (layer.y, layer.rounds_output)):
            needing.setdefault(value, []).extend([layer] * is_needed)
    for group in placement.groups:
        values = [*group, *(placement.clamped[value] for value in group if value in placement.clamped)]
        if layers := tuple(dict.fromkeys(layer for value in values for layer in needing.get(value, ()))):
            yield _Rounding(Plan(quantizer.grids([group])), layers)


def _best_first(noises: dict[tuple[Layer, ...], float]) -> list[Layer]:
    """`noises` has what goes away once all of some layers are float."""
    order: list[Layer] = []
    while noises:
        starting: dict[Layer, list[tuple[Layer, ...]]] = {}
        for layers in noises:
            starting.setdefault(layers[0], []).append(layers)
        gains = {
            layers: sum(noises[some] for layer in layers for some in starting.get(layer, ()) if {*some} <= {*layers})
            for layers in noises
        }
        order += (best := max(gains, key=lambda layers: gains[layers] / len(layers)))
        earlier, noises = noises, {}
        for layers, noise in earlier.items():
            if rest := tuple(layer for layer in layers if layer not in best):
                noises[rest] = noises.get(rest, 0) + noise
    return order
