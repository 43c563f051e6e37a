"""The search for input shapes under which a net's layers and weights fit. It tries shapes by importing the net."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from caffe_parser.diagnostics import ConversionError, Diagnostic
from caffe_parser.frontend.steps import StepImporter
from caffe_parser.frontend.training.labels import PICTURE_SIZE
from caffe_parser.frontend.training.stated import Stated
from caffe_parser.frontend.wiring import Step
from caffe_parser.graph import Ints
from caffe_parser.graph.shape import static

Shapes = dict[str, Ints]

# The problems that another shape may cure.
MISFITS = ("shape-mismatch", "weights-mismatch", "priors-mismatch", "invalid-reshape", "invalid-layer", "too-large")
USUAL_SIZES = (224, 227, 256, 299, 300, 512, 128, 112, 96, 64, 48, 32, 28, 24, 12, 321, 473, 500, 572, 640, 1024)

_SIZES = range(1, 4097)
_CHANNELS = (3, 1, *range(2, 33))
_LAYER_BUDGET = 30_000  # imports of a layer in all trials, which is a few seconds


class Outcome(NamedTuple):
    """How far a trial got."""

    passed: int  # steps
    misfit: Diagnostic | None = None
    needed: int = 0  # values in the first blob of a layer whose weights do not fit
    dims: Ints = ()  # and the shape of the one that they have
    bottoms: tuple[Ints, ...] = ()  # the shapes of a layer's several bottoms, which do not fit each other


class OutOfTrials(Exception):
    """The search has used up its budget."""


class Search:
    """`importer_for(shapes)` begins an import of `steps`, with those shapes for the inputs in `stated`."""

    def __init__(
        self, steps: Sequence[Step], stated: Mapping[str, Stated], importer_for: Callable[[Shapes], StepImporter]
    ) -> None:
        self._steps, self._stated, self._importer_for = steps, stated, importer_for
        self._budget = max(_LAYER_BUDGET, 3 * len(steps))
        self._tried: dict[object, Outcome] = {}
        # What is found with no shapes at all is no shape's fault.
        importer = importer_for({})
        with suppress(ConversionError):
            for step in steps:
                importer.run(step)
        self._faults = {(problem.place, problem.message) for problem in importer.context.problems}

    def best(self) -> Shapes:
        """Shapes that fit or, if none is found, those that get furthest. They keep what is stated if they can."""
        shapes = {name: _first_guess(name, stated) for name, stated in self._stated.items()}
        with suppress(OutOfTrials):
            while (outcome := self.outcome(shapes)).misfit:
                better = (each for each in self._changed(shapes, outcome) if self.outcome(each).passed > outcome.passed)
                if not (found := next(better, None)):
                    break
                shapes = found
        return shapes

    def is_no_shapes_fault(self, problem: Diagnostic) -> bool:
        """Whether the net has this problem at any shape."""
        return (problem.place, problem.message) in self._faults

    def fits(self, shapes: Shapes) -> bool:
        """Whether no layer objects to these shapes."""
        return self.outcome(shapes).misfit is None

    def sides(self, shapes: Shapes, name: str) -> range:
        """The sides of the square pictures that fit, around the one that `name` has."""
        side = shapes[name][-1]

        def fits(other: int) -> bool:
            return self.fits(shapes | {name: (*shapes[name][:-2], other, other)})

        least = side - bisect_left(range(side - 1, 0, -1), True, key=lambda other: not fits(other))
        return range(least, side + 1 + bisect_left(range(side + 1, 2 * side), True, key=lambda x: not fits(x)))

    def outcome(self, shapes: Shapes) -> Outcome:
        """Import the net as far as the first layer that these shapes do not fit."""
        key = tuple(shapes.items())
        if key not in self._tried:
            if self._budget < 0:
                raise OutOfTrials
            self._tried[key] = self._trial(shapes)
            self._budget -= self._tried[key].passed + len(self._steps) // 20 + 1  # to begin one has its cost too
        return self._tried[key]

    def _trial(self, shapes: Shapes) -> Outcome:
        importer = self._importer_for(shapes)
        problems = importer.context.problems
        for passed, step in enumerate(self._steps):
            problems.clear()
            try:
                learned = importer.run(step).learned
            except ConversionError as error:  # the net is past a limit
                return Outcome(passed, error.diagnostics[0])
            for problem in problems:
                if problem.code in MISFITS and not self.is_no_shapes_fault(problem):
                    stored = importer.context.parameters.stored_for(step.layer)
                    if problem.code == "weights-mismatch" and learned and stored:
                        return Outcome(passed, problem, learned[0].size, stored[0].dims)
                    return Outcome(passed, problem, bottoms=_joined_shapes(step))
        return Outcome(len(self._steps))

    def _changed(self, shapes: Shapes, outcome: Outcome) -> Iterator[Shapes]:
        """Other shapes for the inputs that lead to the layer that failed: for the nearest first, and then for all."""
        names = _inputs_of(self._steps[outcome.passed], shapes)
        groups = [[name] for name in names] + [names] * (len(names) > 1)
        for alternatives in (self._likely, self._unlikely):
            for group in groups:
                for shape in alternatives(shapes, group, outcome):
                    yield shapes | dict.fromkeys(group, shape)

    def _likely(self, shapes: Shapes, group: list[str], outcome: Outcome) -> Iterator[Ints]:
        stated, (batch, channels, *size) = self._stated[group[0]], shapes[group[0]]
        if needed := outcome.needed:
            # More values need more weights, so the weights give a vector's length, the channels or else the size.
            stored, values = math.prod(outcome.dims), channels * math.prod(size)
            if len(outcome.dims) in (3, 5):  # a convolution over one axis, or three
                yield (batch, outcome.dims[1], *[64] * (len(outcome.dims) - 2))
            if needed % values == 0 and not stated.sizes:
                yield (batch, values * stored // needed)
            if channels * stored % needed == 0:
                yield (batch, channels * stored // needed, *size)
            if size:
                yield from self._sized(shapes, group, outcome)
        yield from outcome.bottoms  # for an input that is joined to what the net computes
        if stated.batch:
            yield (stated.batch, channels, *size)
        if len(size) == 2:
            yield (batch, channels, 16, *size)  # a video
        if not stated.sizes:
            yield from ((batch, 5), (batch, 1))  # regions, a number

    def _unlikely(self, shapes: Shapes, group: list[str], outcome: Outcome) -> Iterator[Ints]:
        batch, channels, *size = shapes[group[0]]
        size = size or list(_first_guess(group[0], self._stated[group[0]])[2:])
        yield from ((batch, other, *size) for other in _CHANNELS)
        if size:
            sizes = (*self._stated[group[0]].sizes, *((side, side) for side in USUAL_SIZES))
            yield from ((batch, channels, *size[:-2], *other) for other in sizes)

    def _sized(self, shapes: Shapes, group: list[str], failed: Outcome) -> Iterator[Ints]:
        """Sizes at which the layer that failed needs as many weights as it has: a square, and then ever flatter."""
        lead, now = shapes[group[0]][:-2], shapes[group[0]][-1]

        def outcome_at(height: int, width: int) -> Outcome:
            return self.outcome(shapes | dict.fromkeys(group, (*lead, height, width)))

        def is_enough(height: int, width: int) -> bool:
            if (outcome := outcome_at(height, width)).passed == failed.passed and outcome.needed:
                return outcome.needed >= math.prod(failed.dims)
            return outcome.passed > failed.passed or bool(outcome.misfit and outcome.misfit.code == "too-large")

        if outcome_at(2 * now, 2 * now).needed == failed.needed:
            return  # the size makes no difference to this layer
        side = 1 + bisect_left(_SIZES, True, key=lambda side: is_enough(side, side))
        yield (*lead, side, side)
        tried = set()  # heights that give the layer as many rows have the same outcome
        for height in range(side - 1, 0, -max(side // 16, 1)):
            if (outcome := outcome_at(height, side)._replace(misfit=None)) not in tried:
                tried.add(outcome)
                yield (*lead, height, side + bisect_left(range(side, 8 * side), True, key=partial(is_enough, height)))


def _first_guess(name: str, stated: Stated) -> Ints:
    if PICTURE_SIZE.search(name):
        return (1, 3)  # the layers that read it take any shape
    return (1, stated.channels or 3, *(stated.sizes[0] if stated.sizes else (USUAL_SIZES[0],) * 2))


def _joined_shapes(step: Step) -> tuple[Ints, ...]:
    shapes = (static(x.edge.shape) for x in step.bottoms if x.edge and x.edge.desc.shape and len(step.bottoms) > 1)
    return tuple(shape for shape in shapes if shape and len(shape) > 1)


def _inputs_of(step: Step, names: Shapes) -> list[str]:
    """Those of `names` that the step depends on, the nearest first."""
    versions, seen = [*step.bottoms], {step}
    for version in versions:  # the list grows
        if version.step not in seen:
            seen.add(version.step)
            versions += version.step.bottoms
    return list({v.name: None for v in versions if v.name in names and not v.step.layer.bottom})
