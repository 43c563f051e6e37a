"""What verifying ResNet-50 costs, beside converting it and running it once in ONNX Runtime."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import CAFFE_PARSER, compare, model_files

_LOAD_AND_RUN = """
import sys, numpy, onnxruntime
session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
session.run(None, {x.name: numpy.ones(x.shape, numpy.float32) for x in session.get_inputs()})
"""


def run(work: Path) -> None:
    with tempfile.TemporaryDirectory(dir=work) as folder:
        files, model, output = model_files(work / "resnet-50"), Path(folder, "kept.onnx"), Path(folder, "out.onnx")
        subprocess.run([*CAFFE_PARSER, "convert", *files, "-o", model], check=True, stdout=subprocess.DEVNULL)
        commands = {
            "convert": [*CAFFE_PARSER, "convert", *files, "-o", output],
            "runtime": [sys.executable, "-c", _LOAD_AND_RUN, model],
            "verify": [*CAFFE_PARSER, "verify", *files, model],
        }
        convert, runtime, verify = (cost.seconds for cost in compare(commands, output).values())
    print(
        f"ResNet-50: verify takes {verify:.2f} s, {verify / (convert + runtime):.2f} times a conversion "
        f"({convert:.2f} s) plus an ONNX Runtime load and run ({runtime:.2f} s)"
    )
