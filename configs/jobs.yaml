# yaml-language-server: $schema=jobs.schema.json
# caffe-parser batch configs/jobs.yaml
# Paths are relative to this file. docs/batch.md explains the keys.
state: ../build/zoo/jobs.state

defaults:
  net: ../examples/edges/deploy.prototxt
  weights: ../examples/edges/edges.caffemodel
  verify: true  # for the .onnx outputs: no other format can be verified
  timeout: 600

jobs:
  - name: edges
    output: ../build/zoo/edges-{opset}-{fp16}.onnx
    matrix:
      opset: [11, 17]
      fp16: [false, true]

  - name: edges-any-size
    output: ../build/zoo/{name}.onnx
    input_shape: {picture: [N, 1, H, W]}
    scale: 1/255

  - name: edges-air
    output: ../build/zoo/edges.air
