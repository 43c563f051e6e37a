"""Pooling over any number of spatial axes."""

from caffe_parser.graph import Ints
from caffe_parser.ops.pooling import MAX
from caffe_parser.targets.onnx.builder import OnnxBuilder
from caffe_parser.targets.onnx.mappers.pooling import padded_average
from caffe_parser.targets.onnx.registry import maps
from caffe_parser.targets.onnx.value import OnnxValue


@maps("PoolingND", precision="follow")
def pooling_nd(
    g: OnnxBuilder, x: OnnxValue, *, mode: int, window: Ints, stride: Ints, begins: Ints, ends: Ints
) -> OnnxValue:
    if mode == MAX:
        return g.node("MaxPool", x, kernel_shape=window, strides=stride, pads=begins + ends)
    return padded_average(g, x, x.shape[1], window, stride, begins + ends)
