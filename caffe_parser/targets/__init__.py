"""What a graph is written for. `onnx/` and `air/` are the formats, and `profiles/` has a module for each target."""
