"""A conversion beside a copy of its weights, OpenCV 4's loader and MNN's converter."""

import sys
from pathlib import Path

from benchmarks.measure import CAFFE_PARSER, OPENCV_4, compare, model_files, peer

MODELS = ("squeezenet-1-1", "bvlc-alexnet", "vgg-16", "resnet-50", "resnet-152")
OPENCV = "import cv2, sys; assert not cv2.dnn.readNetFromCaffe(*sys.argv[1:]).empty()"
# MNN's own script reports usage over the network, so only its native module is called.
MNN = (
    "import _tools, sys; net, weights, out = sys.argv[1:]; _tools.mnnconvert(['mnnconvert', '-f', 'CAFFE', "
    "'--prototxt', net, '--modelFile', weights, '--MNNModel', out, '--bizCode', 'benchmark'])"
)


def run(work: Path) -> None:
    opencv, mnn, output = peer(OPENCV_4), peer("import _tools"), work / "out.onnx"
    print("The floor is `cp` of the weights plus `python -c 'import numpy, onnx'`.")
    for model in MODELS:
        net, weights = model_files(work / model)
        commands = {
            "cp": ["cp", "--reflink=never", weights, output],
            "imports": [sys.executable, "-c", "import numpy, onnx"],
            "caffe-parser": [*CAFFE_PARSER, "convert", net, weights, "-o", output],
        }
        peers = {}
        if opencv:
            peers["OpenCV 4, loading only"] = [opencv, "-c", OPENCV, net, weights]
        if mnn:
            peers["MNN"] = [mnn, "-c", MNN, net, weights, output]
        # The peers take their turns afterwards. After one has freed a gigabyte, a virtual machine's `cp` is slow.
        costs = compare(commands, output) | compare(peers, output)
        copy, imports, ours = costs.pop("cp"), costs.pop("imports"), costs["caffe-parser"]
        floor = copy.seconds + imports.seconds
        print(f"{model}, {copy.written / 1e6:.0f} MB: cp {copy.seconds:.2f} s, floor {floor:.2f} s")
        for name, cost in costs.items():
            empty = name == "MNN" and cost.written < copy.written / 2
            print(
                f"  {name:24}{cost.seconds:6.2f} s {cost.seconds / floor:6.2f} x floor "
                f"{cost.seconds / ours.seconds:6.1f} x ours {cost.megabytes:6.0f} MB"
                + ("   (its output lacks the weights)" if empty else "")
            )
