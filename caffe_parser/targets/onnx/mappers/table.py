"""The plain form of each op."""

from caffe_parser.targets.mappers import Mappers

MAPPERS = Mappers()

maps = MAPPERS.maps


def maps_to(ours: str, theirs: str, since: int = 0) -> None:
    """An op that ONNX has with the same inputs and attributes."""
    maps(ours, since=since)(lambda g, *inputs, **attributes: g.node(theirs, *inputs, **attributes))
