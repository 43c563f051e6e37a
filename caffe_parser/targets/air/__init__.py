"""AIR: the graph as Ascend's Graph Engine (GE) takes it. Only this package knows GE's limits."""

from caffe_parser.targets.air.writer import write_air

__all__ = ["write_air"]
