"""What verifying a model costs, beside converting it and running it once in ONNX Runtime."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import CAFFE_PARSER, compare, model_files, once

_LOAD_AND_RUN = """
import sys, numpy, onnxruntime
session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
session.run(None, {x.name: numpy.ones(x.shape, numpy.float32) for x in session.get_inputs()})
"""
_MEMORY_CASES = [
    ("resnet-50", "--input-shape=data:10,3,224,224"),
    ("vgg-16",),
    ("mobilenet-ssd",),
    ("pspnet-50", "--fork=pspnet"),
]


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
    for name, *options in _MEMORY_CASES:
        _memory(work, name, options)


def _memory(work: Path, name: str, options: list[str]) -> None:
    with tempfile.TemporaryDirectory(dir=work) as folder:
        files, model = model_files(work / name), Path(folder, "kept.onnx")
        subprocess.run([*CAFFE_PARSER, "convert", *files, "-o", model, *options], check=True, stdout=subprocess.DEVNULL)
        commands = [sys.executable, "-c", _LOAD_AND_RUN, model], [*CAFFE_PARSER, "verify", *files, model, *options]
        runtime, verify = (once(command, Path(folder, "none")).megabytes for command in commands)
    print(f"{' '.join([name, *options])}: verify needs {verify:.0f} MB, {verify / runtime:.2f} times ONNX Runtime's")
