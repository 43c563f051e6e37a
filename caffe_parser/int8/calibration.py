"""From the user's samples to the statistics of a graph's values."""

from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np

from caffe_parser.diagnostics import ConversionError, Diagnostic, failure
from caffe_parser.graph import ComputeGraph, Edge
from caffe_parser.int8.bench import Bench
from caffe_parser.int8.layers import Layer
from caffe_parser.int8.ranges import witness
from caffe_parser.int8.statistics import Statistics
from caffe_parser.targets.target import Progress
from caffe_parser.verify.samples import Samples, sources_of

_ENOUGH, _HELD_SHARE, _MOST_HELD = 16, 8, 32  # from so many runs on, one in so many is held back, up to so many


class Calibration:
    """The numbers of the runs that are `fitted` to, and of those that are `held` back to measure the loss on."""

    def __init__(self, graph: ComputeGraph, given: Mapping[str, Path]) -> None:
        self.samples = Samples(graph, sources_of(graph, given))
        runs = np.random.default_rng(0).permutation(len(self.samples)).tolist()  # a folder is often sorted by class
        count = min(len(runs) // _HELD_SHARE, _MOST_HELD) if len(runs) >= _ENOUGH else 0
        self.held, self.fitted = runs[:count], runs[count:]

    def statistics(
        self, graph: ComputeGraph, bench: Bench, values: Collection[Edge], layers: Collection[Layer], progress: Progress
    ) -> Statistics:
        """Of those values and layers, over the fitted runs."""
        wanted, is_blank = {*values, *map(witness, values)}, True
        ordered = (y for node in graph.nodes for y in node.outputs.values() if y in wanted)
        statistics = Statistics(ordered, layers, len(self.fitted))
        watch = bench.watch(graph, statistics.values)
        for done, index in enumerate(self.fitted, 1):
            run = self.samples.run(index)
            is_blank = is_blank and all(x.size > 1 and x.min() == x.max() for x in run.arrays.values())
            with np.errstate(all="ignore"):
                statistics.add(watch(run))
            if spoiled := next((value for value, spread in statistics.spreads.items() if not spread.is_finite), None):
                message = f"for {run.name}, `{spoiled.name}` has values that are NaN or too large for any range"
                help = "leave that sample out, or check that the samples are prepared as the net expects"
                raise ConversionError(Diagnostic("bad-input", message, spoiled.producer.place, help))
            progress(done, len(self.fitted))
        if is_blank:
            raise failure("bad-input", "every sample is blank", "calibrate on inputs like those that the net will meet")
        return statistics
