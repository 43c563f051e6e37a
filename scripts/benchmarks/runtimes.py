"""Each published model of up to 30 MB: ONNX Runtime on `--target onnxruntime`, beside OpenCV 4 on the Caffe files.

Each runtime has a process of its own, and its default settings. They take turns, and a ratio is the median of the
turns' ratios. The time of a run includes the call from Python.
"""

import subprocess
import sys
import time
import timeit
from pathlib import Path
from statistics import geometric_mean, median

TURNS, TURN_SECONDS = 5, 0.03
REST_SECONDS = 0.05  # after a run, a runtime's threads spin for a while, and would slow the other


def run(work: Path) -> None:
    from benchmarks.measure import CAFFE_PARSER, OPENCV_4, model_files, peer

    if not (python := peer(OPENCV_4)):
        print("skipped: it needs OpenCV 4, from --peers")
        return
    ratios, unread, model = {}, [], work / "runtimes.onnx"
    for folder in sorted((work / "small-models").iterdir()):
        files, inputs = model_files(folder), folder / "inputs.npz"
        with started(python, inputs, *files) as opencv:
            if not opencv.stdout.readline():
                unread.append(folder.name)
                continue
            convert = [*CAFFE_PARSER, "convert", *files, "-o", model, "--target", "onnxruntime"]
            subprocess.run(convert, check=True, capture_output=True)
            with started(sys.executable, inputs, model) as onnxruntime:
                if not onnxruntime.stdout.readline():
                    raise RuntimeError(f"ONNX Runtime cannot run {folder.name}")
                turns = [(turn(onnxruntime), turn(opencv)) for _ in range(TURNS)]
        ratios[folder.name] = ratio = median(theirs / ours for ours, theirs in turns)
        seconds = median(ours for ours, _ in turns)
        print(f"{folder.name:34}{seconds * 1e3:9.2f} ms; OpenCV 4 takes {ratio:.2f} x as long", flush=True)
    slower = [name for name, ratio in ratios.items() if ratio < 1]
    print(f"at least as fast: {len(ratios) - len(slower)} of {len(ratios)}; slower: {', '.join(slower) or 'none'}")
    if ratios:
        print(f"geometric mean: {geometric_mean(ratios.values()):.2f} x")
    print(f"OpenCV cannot run the files of {len(unread)}: {', '.join(unread)}")


def started(python: str, *files: Path) -> subprocess.Popen:
    """A process that prints a line once the model has run, and ends without one if it cannot."""
    command = [python, "-I", __file__, *files]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )


def turn(process: subprocess.Popen) -> float:
    """The seconds that a run takes there."""
    time.sleep(REST_SECONDS)
    print(file=process.stdin, flush=True)
    return float(process.stdout.readline())


def _forward(inputs: str, *files: str):
    import numpy as np

    feeds = dict(np.load(inputs))
    if files[0].endswith(".onnx"):
        import onnxruntime

        session = onnxruntime.InferenceSession(*files)
        return lambda: session.run(None, feeds)
    import cv2

    net = cv2.dnn.readNetFromCaffe(*files)
    outputs = net.getUnconnectedOutLayersNames()

    def forward():
        for name, values in feeds.items():
            net.setInput(values, name)
        return net.forward(outputs)

    return forward


def _serve_turns(forward) -> None:
    forward()
    print("ready", flush=True)
    for _ in sys.stdin:
        runs = []
        while sum(runs) < TURN_SECONDS:
            runs.append(timeit.timeit(forward, number=1))
        print(median(runs), flush=True)


if __name__ == "__main__":
    _serve_turns(_forward(*sys.argv[1:]))
