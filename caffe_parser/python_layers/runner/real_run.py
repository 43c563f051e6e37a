"""The user's code on real arrays, which is what a trace is held to."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from caffe_parser.python_layers.messages import Request
from caffe_parser.python_layers.runner.comparison import Arrays, difference
from caffe_parser.python_layers.runner.importer import Importer
from caffe_parser.python_layers.runner.instance import Instance, Watchdog, Weights
from caffe_parser.python_layers.runner.pycaffe import Blob
from caffe_parser.python_layers.runner.samples import SAMPLES, sample, shape_of
from caffe_parser.python_layers.runner.state import digest, state_of
from caffe_parser.python_layers.tracing.building import DRAWS
from caffe_parser.python_layers.tracing.refusals import PLUGIN, STATELESS, Refusal, refuse


class RealRun:
    """One object of the class sees all the samples, so whatever it carries from one to the next shows."""

    def __init__(self, importer: Importer, watchdog: Watchdog, request: Request, weights: Weights) -> None:
        self.request, self._modules = request, importer.modules
        self._constants = {name: x for name, x in request.inputs.items() if isinstance(x, np.ndarray)}
        blobs = {name: Blob(shape_of(x)) for name, x in request.inputs.items()}
        for name, values in self._constants.items():
            blobs[name].data[...] = values
        self._instance = Instance(importer, watchdog, request, blobs, Blob, weights)
        self.lines = self._instance.lines()
        self._first = b""  # the digest of its results for the first sample

    def results(self, inputs: Arrays) -> Arrays:
        """The tops and the bottoms after a pass."""
        memories = {}
        for name, values in {**inputs, **self._constants}.items():
            self._instance.bottoms[name].reshape(*values.shape)
            memories[name] = self._instance.bottoms[name].data
            memories[name][...] = values
        self._instance.forward()
        tops = {name: blob.data for name, blob in zip(self.request.tops, self._instance.tops, strict=True)}
        return {name: np.array(x) for name, x in (memories | tops).items()}

    def check_is_stateless(self, opened: list[Path]) -> None:
        """A second pass on the same inputs must change nothing. `opened` gains each file that the code reads."""
        generators, inputs = _generators(), sample(self.request)
        results = self.results(inputs)
        self._first, before = digest(results), state_of(self._instance.layer, self._modules)
        opened.clear()
        again, after = digest(self.results(inputs)), state_of(self._instance.layer, self._modules)
        if _generators() != generators:
            refuse(DRAWS, lines=self.lines)
        if changed := [name for name in after if after[name] != before.get(name)]:
            refuse(f"the layer keeps state: `{changed[0]}` changes with each pass", STATELESS, lines=self.lines)
        if opened:
            refuse(f"the layer reads {opened[0]} at each pass", STATELESS, lines=self.lines)
        if again != self._first:
            refuse("the layer gives another result for the same inputs", STATELESS, lines=self.lines)
        if not (inputs or self._instance.learned or any(x.any() for x in results.values())):
            refuse("the layer only gives its tops their shapes, so other code must fill them", PLUGIN, lines=self.lines)

    def difference_from(self, other: Callable[[Arrays], Arrays]) -> str | None:
        """How the results of `other` differ, if they do."""
        for index, (low, high, _) in enumerate(SAMPLES):
            inputs = sample(self.request, index)
            if (true := self._results_or(None, inputs)) is None:
                continue  # it does not take such numbers: they may be indices
            if found := difference(other(inputs), true, partial(self._results_or, true), inputs):
                numbers = f"from {low} to {high}" if low < high else f"of {low}"
                return f"for inputs {numbers}, {found}" if inputs else found
        return None

    def check_again(self) -> None:
        """Caffe sets up every layer before it runs any, so a later layer's `setup` can reach this one."""
        if digest(self.results(sample(self.request))) != self._first:
            help = "keep each layer's settings in `self`, and not in its class or module"
            refuse("the layer's result changes once a later Python layer has been set up", help, lines=self.lines)

    def _results_or(self, default: Any, inputs: Arrays) -> Any:
        with suppress(Refusal):
            return self.results(inputs)
        return default


def _generators() -> bytes:
    return digest([np.random.get_state(), random.getstate()])
