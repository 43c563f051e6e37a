"""Nets of the rarer forks in ONNX Runtime: the share that the forks' own layers take.

Their weights come from fillers, and their inputs are noise. One thread keeps the shares steady on a busy machine.
"""

from pathlib import Path

from benchmarks.detectors import profile

MODELS = {"pwc-net": "pwc-net", "cascade-rcnn-vgg16": "cascade-rcnn"}  # and each one's fork
FORK_LAYERS = ("Correlation", "Warp", "Eltwise", "BoxGroupOutput", "DecodeBBox", "ROIPooling")


def run(work: Path) -> None:
    import numpy as np

    import caffe_parser
    from caffe_parser.check import check_net

    for model, fork in MODELS.items():
        net = work / model / "net.prototxt"
        names = [x["name"] for x in check_net(net, fork=fork).data()["layers"] if x["type"] in FORK_LAYERS]
        graph, noise = caffe_parser.load(net, fork=fork, fill_missing=True), np.random.default_rng(0)
        feeds = {name: noise.random(x.shape, np.float32) for name, x in graph.inputs.items()}
        seconds, share = profile(graph, feeds, names, runs=2, threads=1)
        print(f"{model:20}{seconds * 1e3:7.0f} ms, {share:4.0%} of it in the fork's layers", flush=True)
