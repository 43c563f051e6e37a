"""Ops said again in NumPy's words, for both formats.

Unlike a composite, a form is not the op's kernel, so `verify` checks the one against the other. Every target takes the
forms of the detectors. Ascend's chips also take those in `chips.py`.
"""

from collections.abc import Sequence

from caffe_parser.graph import ComputeGraph, Trait
from caffe_parser.targets.mappers import Mappers


def in_forms(graph: ComputeGraph, detections: str, for_chips: bool, own: Sequence[Mappers] = ()) -> ComputeGraph:
    """A graph with each form in its node's place, a target's `own` last.

    Its last notes say how its outputs differ from Caffe's.
    """
    if detections == "decoded":
        from caffe_parser.targets.forms.decoded import without_nms

        graph = without_nms(graph)
    owned = {op_type for forms in own for op_type in forms}
    if not for_chips and not any(node.type in owned or node.has(Trait.DETECTS) for node in graph.nodes):
        return graph
    from caffe_parser.targets.forms.rewriting import rewritten

    return rewritten(graph, detections, for_chips, own)
