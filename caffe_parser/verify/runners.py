"""Running an ONNX file in other makers' runtimes, in float32 on the CPU.

They print, leave files behind and may crash, so `verify` runs this module as a process of its own, in a scratch folder.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np

from caffe_parser.graph import Array, Shape

JOB, RESULTS = "job.pickle", "results.npz"
NOT_INSTALLED = 3  # the exit status

Inputs = Mapping[str, Array]  # in the file's order
Outputs = Mapping[str, Shape]  # likewise


def opencv(path: str, inputs: Inputs, outputs: Outputs) -> Sequence[Any]:
    import cv2

    if int(cv2.__version__.partition(".")[0]) < 5:
        raise ModuleNotFoundError("OpenCV 5")
    net = cv2.dnn.readNetFromONNX(path)
    net.enableWinograd(False)  # it rounds more, which would blur a fault
    for name, x in inputs.items():
        net.setInput(cv2.Mat(x, wrap_channels=False), name)
    return net.forward(list(outputs))


def openvino(path: str, inputs: Inputs, outputs: Outputs) -> Sequence[Any]:
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # without it, OpenVINO reports no usage
    import openvino

    model = openvino.Core().compile_model(path, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    return list(model(list(inputs.values())).values())


def tract(path: str, inputs: Inputs, outputs: Outputs) -> Sequence[Any]:
    import tract

    plan = tract.onnx().load(path).into_model().into_runnable()
    return [result.to_numpy() for result in plan.run(list(inputs.values()))]


def mnn(path: str, inputs: Inputs, outputs: Outputs) -> Sequence[Any]:
    """Only its native modules are imported. The Python package around them reports usage."""
    import _tools
    from _mnncengine import _expr, _nn

    _tools.mnnconvert(["mnnconvert", "--framework", "ONNX", "--modelFile", path, "--MNNModel", "model.mnn"])
    how = _expr.Backend.CPU, _expr.MemoryMode.Normal, _expr.PowerMode.Normal, _expr.PrecisionMode.High, 1
    module = _nn.load_module_from_file(None, list(inputs), list(outputs), "model.mnn", False, True, False, *how)
    feeds = []
    for x, port in zip(inputs.values(), module.get_info()["inputs"], strict=True):
        value = _expr.const(x, list(x.shape), _expr.NCHW, _expr.uint8 if x.dtype == np.uint8 else _expr.float)
        feeds.append(_expr.convert(value, port.data_format))
    results = [_expr.convert(y, _expr.NCHW) if y.data_format == _expr.NC4HW4 else y for y in module.onForward(feeds)]
    return [np.array(y.read()) for y in results]


def ncnn(path: str, inputs: Inputs, outputs: Outputs) -> Sequence[Any]:
    """Its converter pnnx numbers the inputs and outputs, and drops their batch axis."""
    import ncnn

    Path("model.onnx").symlink_to(path)  # pnnx writes beside the file
    subprocess.run([str(distribution("pnnx").locate_file("pnnx/pnnx")), "model.onnx", "fp16=0"], check=True)
    net = ncnn.Net()
    for shortcut in ("fp16_packed", "fp16_storage", "fp16_arithmetic", "bf16_storage"):
        setattr(net.opt, f"use_{shortcut}", False)
    if net.load_param("model.ncnn.param") or net.load_model("model.ncnn.bin"):
        raise RuntimeError("ncnn cannot load what pnnx made")
    run = net.create_extractor()
    for number, x in enumerate(inputs.values()):
        run.input(f"in{number}", ncnn.Mat(x[0]).clone())
    return [np.array(run.extract(f"out{number}")[1]).reshape(shape) for number, shape in enumerate(outputs.values())]


RUNNERS: dict[str, Callable[[str, Inputs, Outputs], Sequence[Any]]] = {
    runner.__name__: runner for runner in (opencv, openvino, tract, mnn, ncnn)
}

if __name__ == "__main__":
    name, *job = pickle.loads(Path(JOB).read_bytes())  # from the process that started this one
    try:
        np.savez(RESULTS, *RUNNERS[name](*job))
    except ModuleNotFoundError:
        sys.exit(NOT_INSTALLED)
