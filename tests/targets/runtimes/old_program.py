"""What programs ask of OpenCV 4's nets. Run as a script, it needs only OpenCV 4, and saves the answers."""

import pickle
import sys
from pathlib import Path

import numpy as np

SPOTS = Path(__file__).parents[3] / "examples/spots/deploy.prototxt"

# Like MTCNN's first net: any size, layers in place, and two ends. The last layer is not the first by name.
# The first is not named as its top is.
FACES = """
input: "data" input_dim: 1 input_dim: 3 input_dim: 12 input_dim: 12
layer { name: "c" type: "Convolution" bottom: "data" top: "conv" convolution_param { num_output: 4 kernel_size: 3 } }
layer { name: "bend" type: "PReLU" bottom: "conv" top: "conv" }
layer { name: "pool" type: "Pooling" bottom: "conv" top: "small" pooling_param { kernel_size: 2 stride: 2 } }
layer { name: "box" type: "Convolution" bottom: "small" top: "box" convolution_param { num_output: 4 kernel_size: 1 } }
layer { name: "gain" type: "Scale" bottom: "small" top: "scaled" }
layer { name: "prob" type: "Softmax" bottom: "scaled" top: "prob" }
"""
FACES_SHAPES = {"c": [(4, 3, 3, 3), 4], "bend": [4], "box": [(4, 4, 1, 1), 4], "gain": [4]}


def write_files(folder):
    from tests.caffemodel import caffemodel

    random = np.random.default_rng(0)
    weights = {name: [random.normal(0, 0.3, shape) for shape in shapes] for name, shapes in FACES_SHAPES.items()}
    (folder / "faces.prototxt").write_text(FACES)
    (folder / "faces.caffemodel").write_bytes(caffemodel(weights))
    spots = SPOTS.read_text().replace("step: 8", "step: 8 variance: 0.1")  # OpenCV 4 wants these defaults written
    (folder / "spots.prototxt").write_text(
        spots.replace("num_classes: 2", "num_classes: 2 share_location: true background_label_id: 0")
    )


def answers(read, folder):
    net, random = read(str(folder / "faces.prototxt"), str(folder / "faces.caffemodel")), np.random.RandomState(0)
    found = {
        "names": net.getLayerNames(),
        "ids": tuple(map(net.getLayerId, ("conv", "prob", "small"))),
        "inputs": tuple(map(net.getLayer(0).outputNameToIndex, ("data", "im_info"))),
        "ends": (net.getUnconnectedOutLayers(), net.getUnconnectedOutLayersNames()),
        "blobs": net.getLayer(net.getLayerId("conv")).blobs[0],
    }
    for shape in ((1, 3, 12, 12), (1, 3, 21, 34), (3, 3, 17, 12)):
        net.setInput(random.randint(0, 255, shape).astype(np.uint8), "data", 1 / 64, (104, 117, 123))
        found[f"bare {shape}"] = net.forward()
        found[f"before the PReLU {shape}"] = net.forward("conv")
        found[f"list {shape}"] = net.forward(["pool", "box", "bend"])
    net.setInput(random.rand(1, 3, 12, 12).astype(np.float32), mean=0.5)
    found["a lone mean"] = net.forward("box")

    net = read(str(folder / "faces.prototxt"), str(folder / "faces.caffemodel"))
    net.getLayer(net.getLayerId("gain")).blobs = [np.full((1, 4), 2.606, np.float32)]
    net.setInput(random.rand(1, 3, 12, 12).astype(np.float32))
    found["new blobs"] = net.forward(None)

    net = read(str(folder / "spots.prototxt"))
    net.getLayer("head").blobs = [np.float32([0, 0, 0, 0, 0, 10]).reshape(6, 1, 1, 1), np.float32([0, 0, 0, 0, 5, 0])]
    for height, width in ((32, 32), (16, 64)):
        picture = np.zeros((1, 1, height, width), np.float32)
        picture[..., 8:16, 16:24] = 1
        net.setInput(picture)
        rows = net.forward()[0, 0]
        found[f"detections {height}"] = rows[rows[:, 2] > 0]  # OpenCV 4 pads them
    return found


if __name__ == "__main__":
    import cv2

    Path(sys.argv[1], "answers").write_bytes(pickle.dumps(answers(cv2.dnn.readNetFromCaffe, Path(sys.argv[1]))))
