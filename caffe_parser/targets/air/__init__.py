"""AIR: the graph as Ascend's Graph Engine (GE) takes it. Only this package knows GE's limits."""

from caffe_parser.targets.air.target import AirTarget
