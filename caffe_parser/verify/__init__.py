"""Proof that an ONNX model computes what its Caffe net does."""

from caffe_parser.verify.reference import run
from caffe_parser.verify.report import Report
from caffe_parser.verify.verification import verify_model

__all__ = ["Report", "run", "verify_model"]
