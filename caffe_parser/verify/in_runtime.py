"""`verify --target`: the model once more, in the runtime that it is meant for."""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from caffe_parser.diagnostics import ConversionError, Diagnostic, Place
from caffe_parser.graph import Array, ComputeGraph
from caffe_parser.verify import runners
from caffe_parser.verify.candidate import Candidate
from caffe_parser.verify.comparison import Comparison, compare
from caffe_parser.verify.onnx_model import OnnxModel
from caffe_parser.verify.padded_rows import CaffesRows
from caffe_parser.verify.pairing import input_ports, output_names

_TOLERANCE = 5e-3  # other runtimes approximate more freely
_SECONDS = 1800
_LAST_WORDS = 3  # lines of what a runtime printed as it failed


def in_runtime(
    graph: ComputeGraph, model: OnnxModel, inputs: Mapping[str, Array], target: str, known: Comparison
) -> Comparison | None:
    """None if the runtime is not installed. It may be twice as far off as the model is `known` to be."""
    feeds = model.typed({port: inputs[name] for name, port in input_ports(graph, model).items()})
    if (arrays := _run(model, {port: feeds[port] for port in model.inputs}, target)) is None:
        return None

    def show(names: Sequence[str]) -> Iterator[Array]:
        return (arrays[name] if name in arrays else next(model.show(feeds, [name])) for name in names)

    errors = (2 * difference.error for difference in known.outputs.values() if model.is_half or model.is_int8)
    outputs, tolerance = output_names(graph, model, arrays), max([_TOLERANCE, *errors])
    candidate = Candidate(f"the model in `{target}`", arrays, show, outputs, tolerance, model.is_ours, model.is_half)
    if counts := CaffesRows(graph, candidate, inputs).count_names & model.showable(feeds):
        candidate = CaffesRows(graph, replace(candidate, names={*arrays, *counts}), inputs).candidate
    result = compare(graph, inputs, candidate)
    if result.unexamined or result.blurred:  # ONNX Runtime's inner values have shown the file itself to be right
        result.notes.append("a runtime shows only its outputs, and they say little for this input: give a real one")
        result.unexamined, result.blurred = [], None
    return result


def _run(model: OnnxModel, feeds: Mapping[str, Array], target: str) -> dict[str, Array] | None:
    with tempfile.TemporaryDirectory() as scratch:
        path = model.path.resolve()
        if not path.exists():  # `convert` has not yet given the file a name
            path = shutil.copyfile(model.path, Path(scratch, "given.onnx"))
        Path(scratch, runners.JOB).write_bytes(pickle.dumps((target, str(path), feeds, model.output_shapes)))
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(str(Path(each).absolute()) for each in sys.path)}
        command = [sys.executable, "-m", runners.__name__]
        try:
            done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, timeout=_SECONDS)
        except subprocess.TimeoutExpired:
            raise _failure(model, target, [f"it had not finished after {_SECONDS} s"]) from None
        if done.returncode == runners.NOT_INSTALLED:
            return None
        if done.returncode:
            lines = done.stderr.decode(errors="replace").strip().splitlines()[-_LAST_WORDS:]
            raise _failure(model, target, [*(line[:300] for line in lines), f"its exit status is {done.returncode}"])
        with np.load(Path(scratch, runners.RESULTS)) as saved:
            return {name: y.astype(np.float32) for name, y in zip(model.outputs, saved.values(), strict=True)}


def _failure(model: OnnxModel, target: str, notes: Sequence[str]) -> ConversionError:
    message = f"`{target}` cannot run the model, though ONNX Runtime can"
    help = f"convert with --target {target}; if it was, upgrade the runtime, or end the net earlier with --outputs"
    return ConversionError(Diagnostic("runtime-failed", message, Place(str(model.path)), help, tuple(notes)))
