"""Whether two results differ by more than rounding explains."""

from collections.abc import Callable, Mapping

import numpy as np

from caffe_parser.graph import Array, show

Arrays = Mapping[str, Array]

_TOLERANCE = 1e-4  # of a value and of the output's typical size
_NUDGE = 1e-6  # about ten roundings of float32
_NUDGES = 12


def difference(ours: Arrays, true: Arrays, run: Callable[[Arrays], Arrays], inputs: Arrays) -> str | None:
    """In words, if there is one. A value may differ by as much as it moves in `run` when the inputs are nudged."""
    for name, expected in true.items():
        if ours[name].shape != expected.shape:
            return f"`{name}` has the shape {show(ours[name].shape)}, and not {show(expected.shape)}"
    excesses = {name: _excess(ours[name], x) for name, x in true.items() if not np.array_equal(ours[name], x)}
    rng = np.random.default_rng(0)
    for turn in range(_NUDGES):
        if not (excesses := {name: excess for name, excess in excesses.items() if excess.any()}):
            return None
        if not turn and any(not np.array_equal(x, true[name], equal_nan=True) for name, x in run(inputs).items()):
            break  # it moves by itself
        moved = run({name: _nudged(x, rng, turn) for name, x in inputs.items()})
        for name, excess in excesses.items():
            with np.errstate(all="ignore"):
                excess[~(excess > 4 * abs(moved[name] - true[name]).ravel())] = 0
    for name, excess in excesses.items():
        if excess.any():
            at = np.unravel_index(excess.argmax(), true[name].shape)
            return f"`{name}` has {ours[name][at]:.6g} at {show(map(int, at))}, and not {true[name][at]:.6g}"
    return None


@np.errstate(all="ignore")
def _excess(y: Array, expected: Array) -> Array:
    """How far each value lies past the tolerance. Where the code gives no number, any will do."""
    y, expected = y.ravel(), expected.ravel()
    is_finite = np.isfinite(expected)
    sizes = abs(expected[is_finite & (expected != 0)])
    typical = np.median(sizes[:: sizes.size // 10_000 + 1]) if sizes.size else 0
    excess = np.nan_to_num(abs(y - expected), nan=np.inf) - _TOLERANCE * (abs(expected) + typical)
    return np.where(is_finite, np.maximum(excess, 0), 0)


def _nudged(x: Array, rng: np.random.Generator, turn: int) -> Array:
    """All up, all down, and then each in a way of its own."""
    direction = (1, -1)[turn] if turn < 2 else rng.choice([-1, 1], x.shape)
    return np.asarray(x + _NUDGE * direction * (abs(x) + 1), np.float32)
