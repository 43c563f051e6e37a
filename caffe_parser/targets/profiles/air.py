"""Ascend's Graph Engine."""

from caffe_parser.targets.air import AirTarget

target = AirTarget()
