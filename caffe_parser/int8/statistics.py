"""What calibration remembers of the samples. Its size depends on the net, and not on how many there are."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from caffe_parser.graph import Array, Edge
from caffe_parser.int8.layers import Layer, channel_columns

_KEPT_VALUES, _KEPT_PLACES = 1 << 16, 128  # of a value: so many numbers, and at least so many for each channel
_COLUMNS, _COLUMNS_AT_ONCE = 4096, 256  # of a layer's input
_BLOCK = 576  # places in a column whose covariances are kept together. All of them would not fit in memory


class Spread:
    """A value's `low` and `high` in each channel, and its numbers at some places, which are `kept` of `count`."""

    def __init__(self, value: Edge) -> None:
        self._has_channels = value.rank > 1 and isinstance(value.shape[1], int)
        channels = int(value.shape[1] or 1) if self._has_channels else 1
        self.low, self.high = np.zeros((2, channels), np.float32)
        self.places, self.count = max(_KEPT_VALUES // channels, _KEPT_PLACES), 0
        self._room = np.empty((channels, self.places), np.float32)
        self.kept = self._room[:, :0]

    def add(self, x: Array, most: int, random: np.random.Generator) -> None:
        """Count one run, and keep up to `most` places of it."""
        x = x.reshape(*x.shape[:2], math.prod(x.shape[2:])) if self._has_channels else x.reshape(1, 1, -1)
        self.low = np.minimum(self.low, x.min((0, 2), initial=0))
        self.high = np.maximum(self.high, x.max((0, 2), initial=0))
        self.count += x.size
        if x.size and most:
            more, used = channel_columns(x, most, random), self.kept.shape[1]
            self.kept = self._room[:, : used + more.shape[1]]
            self.kept[:, used:] = more

    @property
    def is_finite(self) -> bool:
        """Whether it met no NaN and no infinity."""
        return bool(np.isfinite(self.low).all() and np.isfinite(self.high).all())

    def scale(self, gains: Array) -> None:
        """As if each channel had been multiplied by its gain."""
        self.low, self.high = self.low * gains, self.high * gains
        self.kept *= gains[:, None]


class Moments:
    """The `mean` of a layer's columns, and their `covariances` in blocks along the diagonal, from `count` of them."""

    def __init__(self, groups: int, mean: Array) -> None:
        length = len(mean) // groups
        size = next(size for size in range(min(length, _BLOCK), 0, -1) if length % size == 0)
        self.mean, self.count = mean, 0
        self.covariances = np.zeros((len(mean) // size, size, size), np.float32)

    def add(self, columns: Array) -> None:
        """Count these too."""
        count, mean = columns.shape[1], columns.mean(1)
        share = count / (self.count + count)
        # The last column makes up for the distance between the two means.
        apart = (mean - self.mean) * math.sqrt(share * (1 - share))
        centred = np.column_stack([(columns - mean[:, None]) * math.sqrt(share / count), apart])
        blocks = centred.reshape(*self.covariances.shape[:2], -1)
        self.covariances *= 1 - share
        self.covariances += blocks @ blocks.swapaxes(1, 2)
        self.mean, self.count = self.mean + (mean - self.mean) * share, self.count + count

    def scale(self, gains: Array) -> None:
        """As if each channel of the input had been multiplied by its gain."""
        each = gains.repeat(len(self.mean) // len(gains))
        blocks = each.reshape(*self.covariances.shape[:2], 1)
        self.mean = self.mean * each
        self.covariances *= blocks * blocks.swapaxes(1, 2)


class Statistics:
    """The `spreads` of some values and the `moments` of some layers, over so many `runs`."""

    def __init__(self, values: Iterable[Edge], layers: Iterable[Layer], runs: int) -> None:
        self.spreads = {value: Spread(value) for value in values}
        self.moments: dict[Layer, Moments] = {}
        self._waiting: dict[Layer, list[Array]] = {layer: [] for layer in layers}
        self._runs, self._done, self._random = runs, 0, np.random.default_rng(0)

    @property
    def values(self) -> list[Edge]:
        """Those that `add` needs."""
        return list(dict.fromkeys([*self.spreads, *(layer.x for layer in self._waiting)]))

    def add(self, arrays: Mapping[Edge, Array]) -> None:
        """Count the next run."""
        self._done += 1
        for value, spread in self.spreads.items():
            spread.add(arrays[value], self._share(spread.places), self._random)
        for layer, waiting in self._waiting.items():
            if arrays[layer.x].size and (most := self._share(_COLUMNS)):
                waiting.append(layer.columns(arrays[layer.x], most, self._random))
            if waiting and (self._done == self._runs or sum(x.shape[1] for x in waiting) >= _COLUMNS_AT_ONCE):
                if layer not in self.moments:
                    self.moments[layer] = Moments(layer.groups, np.zeros(layer.length, np.float32))
                self.moments[layer].add(np.hstack(waiting))
                waiting.clear()

    def scale(self, gains: Mapping[Edge, Array]) -> None:
        """As if these values' channels had been multiplied by their gains."""
        for value in gains.keys() & self.spreads.keys():
            self.spreads[value].scale(gains[value])
        for layer, moments in self.moments.items():
            if layer.x in gains:
                moments.scale(gains[layer.x])

    def _share(self, total: int) -> int:
        """This run's part of so many."""
        return total * self._done // self._runs - total * (self._done - 1) // self._runs
