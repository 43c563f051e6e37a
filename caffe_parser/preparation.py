"""The way from an imported graph to one that a target can write."""

from collections.abc import Callable
from typing import BinaryIO

from caffe_parser.graph import ComputeGraph
from caffe_parser.options import Options
from caffe_parser.passes import optimized
from caffe_parser.passes.expand_composites import expand_composites
from caffe_parser.targets.target import Progress, Target


def prepared(
    graph: ComputeGraph,
    target: Target,
    options: Options,
    progress: Progress | None = None,
    ranges: BinaryIO | None = None,
) -> ComputeGraph:
    """A copy of the graph, after every pass. With --int8, `progress` follows each step, and `ranges` is written."""
    dump, imported = _dumper(options), graph
    dump("imported", graph)
    order = target.ordered_outputs(graph)
    graph = graph.copy() if options.no_optimize else optimized(graph, dump)
    graph.outputs = {name: graph.outputs[name] for name in order}
    if options.fp16:
        from caffe_parser.passes.half_precision import half_precision
        from caffe_parser.verify.half_range import half_risks

        at_risk, notes = half_risks(graph)
        half_precision(graph, at_risk)
        graph.notes += notes
        dump("half_precision", graph)
    if options.int8:
        from caffe_parser.int8.conversion import quantized

        graph = quantized(graph, imported, target, options, progress or (lambda *_: None), ranges)
        dump("int8", graph)
    expand_composites(graph, lambda node: target.has_form(node, options))
    dump("expand_composites", graph)
    return graph


def _dumper(options: Options) -> Callable[[str, ComputeGraph], None]:
    if not options.dump_passes:
        return lambda name, graph: None
    from caffe_parser.dumps import step_dumper

    return step_dumper(options.dump_passes)
