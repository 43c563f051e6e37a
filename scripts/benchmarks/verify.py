"""What verifying ResNet-50 costs, beside converting it and running it once in ONNX Runtime."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_ROUNDS = 5
_LOAD_AND_RUN = """
import sys, numpy, onnxruntime
session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
session.run(None, {x.name: numpy.ones(x.shape, numpy.float32) for x in session.get_inputs()})
"""


def run(work: Path) -> None:
    """`work` holds resnet-50/net.prototxt and resnet-50/weights.caffemodel."""
    with tempfile.TemporaryDirectory() as folder:
        files = work / "resnet-50" / "net.prototxt", work / "resnet-50" / "weights.caffemodel"
        model = Path(folder, "resnet-50.onnx")
        commands = (
            ["-m", "caffe_parser", "convert", *files, "-o", model],
            ["-c", _LOAD_AND_RUN, model],
            ["-m", "caffe_parser", "verify", *files, model],
        )
        # In turns, so that a busy machine slows all three alike.
        rounds = [[_seconds(command) for command in commands] for _ in range(_ROUNDS)]
    convert, runtime, verify = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"ResNet-50: verify takes {verify:.2f} s, {verify / (convert + runtime):.2f} times a conversion "
        f"({convert:.2f} s) plus an ONNX Runtime load and run ({runtime:.2f} s)"
    )


def _seconds(arguments: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start
