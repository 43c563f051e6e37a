# yaml-language-server: $schema=jobs.schema.json
# One model for two chips and two precisions, on a compile server that runs atc. Set `server` to yours.
# The token comes from $CAFFE_PARSER_TOKEN, or from the file that `token_file` names.
state: ../build/npu/jobs.state

x-edges: &edges
  net: ../examples/edges/deploy.prototxt
  weights: ../examples/edges/edges.caffemodel

defaults:
  server: localhost:50051  # only the .om jobs use it

jobs:
  - <<: *edges
    name: edges
    output: ../build/npu/edges.onnx
    verify: true

  - <<: *edges
    name: edges-npu
    output: ../build/npu/{soc_version}/edges-{precision_mode}.om
    matrix:
      soc_version: [Ascend310P3, Ascend910B1]
      precision_mode: [force_fp16, force_fp32]
