"""The errors of an int8 model. No blob of it agrees closely, so each is measured, and the outputs decide."""

import math
from collections.abc import Mapping

import numpy as np

from caffe_parser.graph import Array, ComputeGraph, Trait
from caffe_parser.ops.quantized import SCALED
from caffe_parser.verify.candidate import Candidate
from caffe_parser.verify.comparison import Comparison, Mismatch, unguided
from caffe_parser.verify.difference import NO_OUTPUT, Difference, of_values
from caffe_parser.verify.lockstep import Lockstep
from caffe_parser.verify.reference import array_of

_FEWEST = 16  # values in a channel. With fewer, a factor that is fitted to them would hide their errors


def measure(graph: ComputeGraph, inputs: Mapping[str, Array], candidate: Candidate) -> Comparison:
    """The only mismatch that it finds is an output that is missing, or has another shape."""
    given = {graph.inputs[name]: array for name, array in inputs.items()}
    result, steps, taken = Comparison(candidate.subject, candidate.tolerance), Lockstep(graph, given, candidate), set()
    for node, step in steps:
        for value, shown in step.items():
            expected = array_of(value, steps.arrays)
            for name, actual in shown.items():
                if node.has(Trait.SORTS):  # what follows is comparable only for the same regions
                    if actual.ndim == expected.ndim and actual.shape[-1] == expected.shape[-1]:
                        steps.arrays[value] = actual
                        taken.add(value)
                elif difference := _difference(expected, actual, is_scaled=name == value.name + SCALED):
                    result.blobs[value, name] = difference
            for name in steps.output_names.get(value, ()):
                result.expected[name], theirs = expected, candidate.outputs.get(name, "")
                if theirs in shown:
                    result.actual[name] = shown[theirs]
                fault = result.blobs.get((value, theirs)) if theirs in shown else NO_OUTPUT
                if fault and fault.misfit and None not in value.shape and not result.mismatch:
                    result.mismatch = Mismatch(name, fault, [node])
    result.expected |= unguided(graph, given, taken)
    result.compared = len({value for value, _ in result.blobs})
    return result


def _difference(expected: Array, actual: Array, is_scaled: bool) -> Difference | None:
    """A value whose channels were scaled is compared up to the factor that suits each best."""
    if is_scaled and expected.shape == actual.shape:
        if expected.size < _FEWEST * expected.shape[1]:
            return None
        ours, theirs = (x.reshape(*x.shape[:2], -1) for x in (expected, actual))
        both, own = (np.einsum("ncx,ncx->c", x, theirs, dtype=np.float64) for x in (ours, theirs))
        actual = (theirs * (both / np.where(own, own, 1)).astype(np.float32)[:, None]).reshape(actual.shape)
    return of_values(expected, actual, math.inf)
