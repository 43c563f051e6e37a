"""Rewrites that keep a graph's outputs, a file each, and the order of those that make it leaner."""

from collections.abc import Callable

from caffe_parser.graph import ComputeGraph
from caffe_parser.passes.fold_affine import fold_affine
from caffe_parser.passes.fold_constants import fold_constants
from caffe_parser.passes.merge_concats import merge_concats
from caffe_parser.passes.merge_constants import merge_constants
from caffe_parser.passes.merge_layout import merge_layout
from caffe_parser.passes.remove_identities import remove_identities
from caffe_parser.passes.remove_unused import remove_unused

PIPELINE: tuple[Callable[[ComputeGraph], None], ...] = (
    remove_identities,  # first, so that neighbours meet
    fold_constants,  # a Scale by a computed constant is then affine
    merge_layout,
    remove_identities,  # merged chains may have cancelled out
    remove_unused,  # a dead reader would keep a layer from being folded into
    fold_affine,
    merge_concats,
    remove_unused,  # so that the weights that were replaced are not read again
    merge_constants,
)


def optimized(graph: ComputeGraph, after_each: Callable[[str, ComputeGraph], None] | None = None) -> ComputeGraph:
    """A leaner copy of `graph`. `after_each` is given each pass's name and result."""
    graph = graph.copy()
    for rewrite in PIPELINE:
        rewrite(graph)
        if after_each:
            after_each(rewrite.__name__, graph)
    return graph
