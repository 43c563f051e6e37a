"""All that a file of mappers needs, and their table. Each mapper returns edges with Caffe's shapes and numbers."""

from functools import partial

from caffe_parser.graph import Node
from caffe_parser.targets.air.builder import INT32, AirBuilder, Size, held, summed
from caffe_parser.targets.air.messages import TypeCode
from caffe_parser.targets.air.refusals import at_most, known, refusal
from caffe_parser.targets.mappers import Mappers

CAFFE_AXES, MOST_AXES = 4, 8  # in the ops that GE has for Caffe, and in its general ones


def most_axes(node: Node) -> int:
    return max(edge.rank for edge in (*node.operands, *node.outputs.values()))


MAPPERS = Mappers()

maps = partial(MAPPERS.maps, when=lambda node: most_axes(node) <= CAFFE_AXES)
maps_any_rank = partial(MAPPERS.maps, when=lambda node: most_axes(node) <= MOST_AXES)
