"""Write edges.caffemodel: Sobel's two filters, and the ones that add their squares."""

from pathlib import Path

import numpy as np

from caffe_parser._generated.caffe_weights_pb2 import Blob, Layer, Net

ACROSS = np.outer([1, 2, 1], [-1, 0, 1]) / 8
WEIGHTS = {"sobel": np.stack([ACROSS, ACROSS.T])[:, None], "add": np.ones((1, 2, 1, 1))}


def caffemodel() -> bytes:
    net = Net()
    for name, values in WEIGHTS.items():
        blob = Blob(shape=Blob.Shape(dim=values.shape), data=values.ravel().tolist())
        net.layer.append(Layer(name=name.encode(), type=b"Convolution", blobs=[blob]))
    return net.SerializeToString()


if __name__ == "__main__":
    Path(__file__).with_name("edges.caffemodel").write_bytes(caffemodel())
