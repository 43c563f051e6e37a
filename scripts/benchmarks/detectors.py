"""Detectors in ONNX Runtime: the share that post-processing takes, beside OpenCV 4 on the original files.

Post-processing is all that the detection and region layers became, timed by ONNX Runtime's own profiler.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

MODELS = ("mobilenet-ssd", "ssd300-vgg16", "faster-rcnn-vgg16")
POST_PROCESSING = ("DetectionOutput", "PriorBoxes", "RegionProposal", "ROIPooling")
RUNS = 7
OPENCV_PROPOSAL = "proposal_param { feat_stride: 16 ratio: 0.5 ratio: 1 ratio: 2 scale: 8 scale: 16 scale: 32 }"
OPENCV = f"""
import cv2, numpy, statistics, sys, time
net, inputs = cv2.dnn.readNetFromCaffe(*sys.argv[1:3]), dict(numpy.load(sys.argv[3]))
def once():
    start = time.perf_counter()
    for name, values in inputs.items():
        net.setInput(values, name)
    net.forward(net.getUnconnectedOutLayersNames())
    return time.perf_counter() - start
print(statistics.median([once() for _ in range({RUNS + 1})][1:]))
"""


def run(work: Path) -> None:
    from benchmarks.measure import OPENCV_4, model_files, peer

    opencv = peer(OPENCV_4)
    for model in MODELS:
        files = [*model_files(work / model), work / model / "inputs.npz"]
        seconds, share = json.loads(subprocess.check_output([sys.executable, "-I", __file__, *files]))
        line = f"{model:20}{seconds * 1e3:7.0f} ms, {share:4.0%} of it post-processing"
        if opencv:
            original = files[0].read_text()
            text = re.sub(
                r"python_param\s*\{[^}]*\}", OPENCV_PROPOSAL, re.sub("['\"]Python['\"]", '"Proposal"', original)
            )
            (edited := work / model / "opencv.prototxt").write_text(text)
            theirs = float(subprocess.check_output([opencv, "-c", OPENCV, edited, *files[1:]]))
            line += f"; OpenCV 4 takes {theirs / seconds:.2f} x as long"
            line += "" if text == original else ", once the Python layer, which it refuses, is edited to its own"
        print(line)


def _profile(net: str, weights: str, inputs: str) -> tuple[float, float]:
    import numpy as np

    import caffe_parser

    graph = caffe_parser.load(net, weights)
    return profile(graph, dict(np.load(inputs)), [node.name for node in graph.nodes if node.type in POST_PROCESSING])


def profile(graph, feeds: dict, names: list[str], runs: int = RUNS, threads: int = 0) -> tuple[float, float]:
    """The seconds that a run takes, and the share of them that goes to the layers of these names."""
    import statistics
    import timeit

    import onnxruntime

    import caffe_parser

    layers = "|".join(map(re.escape, names))
    with tempfile.TemporaryDirectory() as scratch:
        caffe_parser.save(graph, path := f"{scratch}/model.onnx")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(path, options)
        seconds = statistics.median(timeit.repeat(lambda: session.run(None, feeds), number=1, repeat=runs + 1)[1:])
        options.enable_profiling, options.profile_file_prefix = True, f"{scratch}/profile"
        session = onnxruntime.InferenceSession(path, options)
        timeit.timeit(lambda: session.run(None, feeds), number=runs)
        events = json.loads(Path(session.end_profiling()).read_text())
    spent = Counter()
    for event in events:
        if event["name"].endswith("_kernel_time"):
            spent[bool(re.match(f"({layers})(/|_kernel_time)", event["name"]))] += event["dur"]
    return seconds, spent[True] / spent.total()


if __name__ == "__main__":
    print(json.dumps(_profile(*sys.argv[1:])))
