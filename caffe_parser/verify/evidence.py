"""Whether an agreement means anything. A wrong model, too, can give zeros, or find nothing in noise."""

from collections.abc import Collection, Mapping

import numpy as np

from caffe_parser.graph import Array, Edge, Node, Trait
from caffe_parser.verify.candidate import is_foldable
from caffe_parser.verify.decisions import is_discrete

EMPTY, NOT_FINITE, ZERO, CUT_OFF = "empty", "not finite", "all zero", "independent of the input"
ROUNDING = "no larger than its rounding"
_NOTHING = (EMPTY, NOT_FINITE, ZERO, ROUNDING)
_NO_SIGNAL = (*_NOTHING, CUT_OFF)
FEW = 32  # values that could well agree by luck
_LOOKED_AT = 1 << 18  # values of a large blob


def data_operands(node: Node) -> list[Edge]:
    """The inputs whose values the node reads, but for its weights."""
    return [x for port, x in node.inputs.items() if x and not x.constant and node.op.reads(port)]


def weakness(value: Edge, array: Array, tolerance: float, earlier: Mapping[Edge, str]) -> str:
    """Why the reference's `array` says little about the layers before it, or "" if it says much."""
    node = value.producer
    if not array.size or (node.has(Trait.SORTS) and array.shape[-1] == 7 and (array[..., 1:] == -1).all()):
        return EMPTY
    low, high = float(array.min()), float(array.max())
    if not np.isfinite([low, high]).all() and np.isfinite(array).mean() < 0.5:
        return NOT_FINITE
    if not (largest := max(high, -low)):
        return ZERO
    if (operands := data_operands(node)) and all(earlier.get(operand) in _NO_SIGNAL for operand in operands):
        return CUT_OFF
    if array.size > 1 and high - low <= 2 * tolerance * largest < np.inf:
        return "constant"
    if is_discrete(value) and not node.has(Trait.SATURATES) and value.dtype != bool:
        return "only a few labels" if array.size < FEW else ""
    if abs(largest - 1) < 0.01 or node.has(Trait.SATURATES):
        # Small probabilities are no saturation, unless one value of each row has taken everything.
        some = array.flat[:: array.size // _LOOKED_AT | 1]
        at_limit = np.abs(some - np.round(some)) < 0.01
        return "saturated" if at_limit.mean() >= 0.99 else ""
    return ""


def _has_weights(node: Node) -> bool:
    return bool(data_operands(node)) and any(x.constant and x.constant.dtype.kind == "f" for x in node.operands)


def is_idle(node: Node, weaknesses: Mapping[Edge, str]) -> bool:
    """Whether it has weights, and any others would have given the same."""
    return _has_weights(node) and weaknesses.get(data_operands(node)[0]) in _NOTHING


def unexamined(outputs: Collection[Edge], weaknesses: Mapping[Edge, str], agreed: Collection[Edge]) -> list[Node]:
    """The layers with weights that lie between `outputs` and the nearest agreements that mean something."""
    nodes, seen, pending = [], {*outputs}, [(output, False) for output in outputs]
    while pending:
        value, is_folded = pending.pop()  # into a value that agrees
        if value in agreed and not weaknesses.get(value):
            continue
        node, operands = value.producer, data_operands(value.producer)
        is_compared = is_folded or value in agreed
        if is_idle(node, weaknesses) or (_has_weights(node) and not is_compared):
            nodes.append(node)
        pending += [(x, is_compared and is_foldable(node)) for x in operands if x not in seen]
        seen.update(operands)
    return nodes
