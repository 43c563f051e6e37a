"""Pooling over any number of spatial axes."""

from caffe_parser.backends.onnx.builder import OnnxBuilder
from caffe_parser.backends.onnx.mappers.pooling import padded_average
from caffe_parser.backends.onnx.registry import maps
from caffe_parser.backends.onnx.value import OnnxValue
from caffe_parser.graph import Ints
from caffe_parser.ops.pooling import MAX


@maps("PoolingND", precision="follow")
def pooling_nd(
    g: OnnxBuilder, x: OnnxValue, *, mode: int, window: Ints, stride: Ints, begins: Ints, ends: Ints
) -> OnnxValue:
    if mode == MAX:
        return g.node("MaxPool", x, kernel_shape=window, strides=stride, pads=begins + ends)
    return padded_average(g, x, x.shape[1], window, stride, begins + ends)
