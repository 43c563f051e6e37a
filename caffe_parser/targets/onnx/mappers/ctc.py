"""CTC decoding, without a loop and with static shapes."""

from caffe_parser.graph import INT
from caffe_parser.targets.onnx.mapping import OnnxBuilder, OnnxValue, maps


def _so_far(g: OnnxBuilder, truths: OnnxValue) -> OnnxValue:
    """How many hold up to each step, that one included."""
    return g.node("CumSum", g.cast(truths, INT), g.ints(0))


@maps("CTCBestPath", since=11)
def ctc_best_path(
    g: OnnxBuilder, x: OnnxValue, cont: OnnxValue | None, *, blank_index: int, merge_repeated: bool
) -> list[OnnxValue]:
    steps = g.size(x, 0)
    labels = g.node("ArgMax", x, axis=2, keepdims=0)
    best = g.reduce("ReduceMax", x, [2], keepdims=False)
    dropped = g.node("Equal", labels, blank_index)
    if merge_repeated:
        dropped = dropped | g.node("Equal", labels, g.slice(g.pad(labels, [1, 0], [0, 0], -1), 0, 0, steps))
    if cont:
        ended = _so_far(g, g.node("Equal", cont, 0) & (g.unsqueeze(g.arange(steps), 1) > 0)) > 0
        dropped, best = dropped | ended, g.node("Where", ended, 0, best)
    # Labels that stay move to the front and the others to the back, so that no two share a place.
    places = g.node("Where", dropped, steps - _so_far(g, dropped), _so_far(g, ~dropped) - 1)
    packed = g.node("ScatterElements", labels, places, g.node("Where", dropped, -1, labels), axis=0)
    score = g.node("Neg", g.reduce("ReduceSum", best, [0], keepdims=False))
    return [g.unsqueeze(g.transpose(packed, 1, 0), 2, 3), g.unsqueeze(score, 1, 2, 3)]
