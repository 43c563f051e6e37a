"""atc computes in float16 by default. This finds the layers whose values may not fit, before the upload."""

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import ConversionError, Diagnostic, quoted
from caffe_parser.graph import ComputeGraph, Edge, GraphBuilder, Node, Trait, Value
from caffe_parser.passes import optimized
from caffe_parser.service.client.aipp_fit import AippOp
from caffe_parser.service.client.chips import precision_mode, without_float32
from caffe_parser.service.protocol.aipp import aipp_ops
from caffe_parser.targets.forms.indices import picks_by_large_floats
from caffe_parser.verify.half_range import half_risks


def half_risk(graph: ComputeGraph, job: pb.Job, flag: str) -> Diagnostic | None:
    """None if every layer fits, or if the user chose a mode with `flag`. The graph's notes say what went untried."""
    if precision_mode(job.ascend):
        return None
    lean = optimized(graph)
    _scale_as_aipp(lean, job.ascend.aipp)
    at_risk, notes = half_risks(lean)
    graph.notes += notes
    # The target keeps the indices that the net finds as whole numbers. A value that is only moved came from elsewhere.
    at_risk = {node for node in at_risk if not (node.op.discrete or node.has(Trait.COPIES))}
    at_risk.update(picks_by_large_floats(lean))
    if not (nodes := [node for node in lean.nodes if node in at_risk]):
        return None
    others = quoted(dict.fromkeys(node.place.layer for node in nodes if node.place != nodes[0].place))
    message = "atc computes in float16 by default, and this layer's values may not fit in it"
    notes = [
        "the reference was run on seeded pictures, with pixels up to 255",
        *[f"nor may those of {others}"] * bool(others),
    ]
    help = f"{_remedy(nodes, list(without_float32(lean, job)), flag)}. If you know that they fit, add {flag} force_fp16"
    return Diagnostic("float16-range", message, nodes[0].place, help, tuple(notes))


def refuse_half_risks(graph: ComputeGraph, job: pb.Job) -> None:
    """For `compile`."""
    if problem := half_risk(graph, job, "--precision-mode"):
        raise ConversionError(problem)


def _remedy(nodes: list[Node], half_only: list[Node], flag: str) -> str:
    if not half_only:
        return f"add {flag} must_keep_origin_dtype"
    if set(nodes).isdisjoint(half_only):
        return f"add {flag} force_fp32"
    return f"add {flag} force_fp32, though on this chip convolutions and pooling read float16 in every mode"


def _scale_as_aipp(graph: ComputeGraph, aipp: str) -> None:
    """A net whose pixels AIPP scales never meets them as they are."""
    ops = {op.input_of(graph): op for op in map(AippOp, aipp_ops(aipp))}
    scales = {
        x.producer: max(map(abs, ops[name].channels("var_reci", 1))) for name, x in graph.inputs.items() if name in ops
    }

    def rule(node: Node) -> list[Edge] | None:
        if scales.get(node, 1) == 1:
            return None
        graph.nodes.append(node)
        return [(Value(GraphBuilder(graph, f"{node.name}/aipp", node.place), node.output) * scales[node]).edge]

    graph.rewrite(rule)
