"""All that a file of mappers needs: the builder, its values, and the table of each op's plain form."""

from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.value import LOWEST, OnnxValue, Operand, Size

MAPPERS = Mappers()

maps = MAPPERS.maps


def maps_to(ours: str, theirs: str, since: int = 0) -> None:
    """An op that ONNX has with the same inputs and attributes."""
    maps(ours, since=since)(lambda g, *inputs, **attributes: g.node(theirs, *inputs, **attributes))
