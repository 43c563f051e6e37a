"""`--set LAYER.op=ge`: GE's SSDDetectionOutput for a DetectionOutput, though it gives other numbers than Caffe."""

from typing import Any

from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError
from caffe_parser.graph import ComputeGraph, Edge, GraphBuilder, Node, Value, show
from caffe_parser.ops.ascend_detection import MOST_CANDIDATES, MOST_DETECTIONS, ssd_misfits
from caffe_parser.targets.air.refusals import at_most, known, refusal


def with_ge_ops(graph: ComputeGraph) -> ComputeGraph:
    """A graph with that op where it was asked for. Its last notes say how its outputs differ from Caffe's."""
    if not any(map(_asks_for_ge, graph.nodes)):
        return graph
    graph, problems = graph.copy(), list[Diagnostic]()
    readers = graph.reader_counts()
    counts: dict[Edge, Edge] = {}  # by their detections

    def rule(node: Node) -> list[Edge] | None:
        if not _asks_for_ge(node):
            return None
        try:
            if readers[node.output] > [*graph.outputs.values()].count(node.output):
                raise refusal("a layer reads its detections, which GE lays out otherwise than Caffe")
            count, rows = _ssd_detection_output(GraphBuilder(graph, node.name, node.place), node)
        except LayerError as error:
            problems.append(error.at(node.place))
            return None
        counts[rows] = count
        return [rows]

    graph.rewrite(rule)
    if problems:
        raise ConversionError(*problems)
    _add_counts(graph, counts)
    return graph


def _asks_for_ge(node: Node) -> bool:
    return node.type == "DetectionOutput" and node.attrs["as_ge"]


def _ssd_detection_output(g: GraphBuilder, node: Node) -> list[Edge]:
    """GE has no way to say "all", so a cut that never binds takes the place of none."""
    given: dict[str, Any] = node.attrs
    loc, conf, priors = (Value(g, x) for x in node.operands[:3])
    needs = {
        "three bottoms": node.inputs["arm_conf"] is None and node.inputs["arm_loc"] is None,
        "one set of priors for the whole batch": priors.shape[0] == 1,
        "normalized boxes": not given["in_pixels"],
    }
    if unmet := [*(need for need, is_met in needs.items() if not is_met), *ssd_misfits(given)]:
        message = f"GE's SSDDetectionOutput needs {'; '.join(unmet)}"
        raise LayerError(message, code="air-unsupported", help="leave out `op=ge`, to build the layer from plain ops")
    top_k = _cut(given["top_k"], known(priors.reshape(*priors.shape[:2], -1).edge.shape, "the priors' number")[2] // 4)
    keep_top_k = _cut(given["keep_top_k"], top_k * given["num_classes"] - top_k * (given["background_label_id"] >= 0))
    at_most(MOST_CANDIDATES, "the number of boxes of a class before NMS (top_k)", top_k)
    at_most(MOST_DETECTIONS, "the number of detections in an image (keep_top_k)", keep_top_k)
    attrs = {name: given[name] for name in g.graph.registry["SSDDetectionOutput"].attributes}
    count, rows = g.add_many(
        "SSDDetectionOutput", loc, conf, priors, **attrs | {"top_k": top_k, "keep_top_k": keep_top_k}
    )
    rows.edge.producer.name = node.name
    return [g.add("AsInt32", count).edge, rows.edge]


def _cut(wanted: int, available: int) -> int:
    return available if wanted < 0 else min(wanted, available)


def _add_counts(graph: ComputeGraph, counts: dict[Edge, Edge]) -> None:
    """Each count goes before its detections, as in GE."""
    outputs, graph.outputs = graph.outputs, {}
    for blob, y in outputs.items():
        if y in counts:
            graph.outputs[count := graph.edge_names.claim(f"{blob}/count")] = counts[y]
            graph.notes.append(
                f"`{blob}` has GE's layout, {show(y.shape)}: for each image, rows of (image, label, score, xmin, "
                f"ymin, xmax, ymax, unused) in no set order; column 0 of `{count}` (int32) counts the valid rows"
            )
        graph.outputs[blob] = y
