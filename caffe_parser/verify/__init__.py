"""Proof that an ONNX model computes what its Caffe net does."""
