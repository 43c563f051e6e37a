"""Convert Caffe models to ONNX and Ascend AIR, and prove that they compute what Caffe did."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError

if TYPE_CHECKING:
    from caffe_parser.api import convert, load, save, to_onnx
    from caffe_parser.batch.run import run_batch
    from caffe_parser.batch.starter import init_batch
    from caffe_parser.extraction import extract
    from caffe_parser.frontend import Blob, OpBuilder
    from caffe_parser.graph import ComputeGraph, Shape, Value
    from caffe_parser.plugins.decorators import computes, defines, maps, parses
    from caffe_parser.service.client.compile import compile
    from caffe_parser.targets.onnx import OnnxBuilder, OnnxValue
    from caffe_parser.verify.reference import run
    from caffe_parser.version import __version__

# Imported on first use: NumPy, protobuf and gRPC each cost more than converting a small model.
_HOMES = {
    "api": ("convert", "load", "save", "to_onnx"),
    "batch.run": ("run_batch",),
    "batch.starter": ("init_batch",),
    "extraction": ("extract",),
    "frontend": ("Blob", "OpBuilder"),
    "graph": ("ComputeGraph", "Shape", "Value"),
    "plugins.decorators": ("computes", "defines", "maps", "parses"),
    "service.client.compile": ("compile",),
    "targets.onnx": ("OnnxBuilder", "OnnxValue"),
    "verify.reference": ("run",),
    "version": ("__version__",),
}

__all__ = [
    "Blob",
    "ComputeGraph",
    "ConversionError",
    "Diagnostic",
    "LayerError",
    "OnnxBuilder",
    "OnnxValue",
    "OpBuilder",
    "Shape",
    "Value",
    "__version__",
    "compile",
    "computes",
    "convert",
    "defines",
    "extract",
    "init_batch",
    "load",
    "maps",
    "parses",
    "run",
    "run_batch",
    "save",
    "to_onnx",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
