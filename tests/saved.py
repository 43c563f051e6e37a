"""Caffemodels that hold their net, written by protobuf, so that they share nothing with the reader."""

from pathlib import Path

import numpy as np
from google.protobuf import text_format

from caffe_parser._generated import caffe_pb2

# Real Caffe 1.0 saved this one, and gave these scores for these pictures.
STRIPES = Path(__file__).parents[1] / "examples/stripes/stripes.caffemodel"
_ROWS = np.tile(0.5 + 0.4 * np.sin(np.arange(16, dtype="f4"))[:, None], 16)
PICTURES = np.stack([_ROWS, _ROWS.T])[:, None]
SCORES = np.float32([[7.494174, -6.6751575], [-8.486713, 7.8579016]])


def saved(net, weights, phase=None, more=None):
    """`more` has, for a layer's name, bytes to add to it: a fork's fields."""
    message = text_format.Parse(net, caffe_pb2.NetParameter())
    for layer in (*message.layer, *message.layers):
        for array in weights.get(layer.name, ()):
            layer.blobs.add(shape={"dim": np.shape(array)}, data=np.ravel(array))
        if phase and not layer.HasField("phase"):
            layer.phase = caffe_pb2.Phase.Value(phase)
        layer.MergeFromString((more or {}).get(layer.name, b""))
    return message.SerializeToString()
