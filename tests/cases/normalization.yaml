batchnorm-2d:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 4 dim: 7 } } }
    layer { name: "y" type: "BatchNorm" bottom: "x" top: "y" }
  weights:
    y: [[[7], -348.448, 348.448, 300], [[7], 809.453, 1888.72, 64986], [[1], 999.982, 999.982, 28480]]
  runs:
    - inputs: {x: [[4, 7], -2, 2, 923]}
      outputs: {y: [4, 7]}

batchnorm-after-deconv-group:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Deconvolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 2 stride: 2 group: 2 } }
    layer { name: "y_bn" type: "BatchNorm" bottom: "y" top: "y" }
    layer { name: "y_scale" type: "Scale" bottom: "y" top: "y" scale_param { bias_term: true } }
  weights:
    y: [[[6, 2, 2, 2], -0.874747, 0.874747, 300], [[4], -0.3, 0.3, 64986]]
    y_bn: [[[4], -290.716, 290.716, 38419], [[4], 563.45, 1314.72, 72293], [[1], 999.982, 999.982, 23103]]
    y_scale: [[[4], 0.6, 1.4, 5220], [[4], -0.3, 0.3, 31922]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 18, 22]}

batchnorm-alone:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BatchNorm" bottom: "x" top: "y" batch_norm_param { use_global_stats: true } }
  weights:
    y: [[[6], -342.95, 342.95, 300], [[6], 784.112, 1829.59, 64986], [[1], 999.982, 999.982, 28480]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

batchnorm-batch-statistics:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BatchNorm" bottom: "x" top: "y" batch_norm_param { use_global_stats: false } }
  weights:
    y: [[[6], -342.95, 342.95, 300], [[6], 784.112, 1829.59, 64986], [[1], 999.982, 999.982, 28480]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

batchnorm-before-padded-conv:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "n_bn" type: "BatchNorm" bottom: "x" top: "n" }
    layer { name: "n_scale" type: "Scale" bottom: "n" top: "n" scale_param { bias_term: true } }
    layer { name: "y" type: "Convolution" bottom: "n" top: "y" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
  weights:
    n_bn: [[[6], -342.95, 342.95, 78032], [[6], 784.112, 1829.59, 32198], [[1], 999.982, 999.982, 79132]]
    n_scale: [[[6], 0.6, 1.4, 31932], [[6], -0.3, 0.3, 27306]]
    y: [[[4, 6, 3, 3], -0.246593, 0.246593, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 9, 11]}

batchnorm-conv-read-twice:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "c" type: "Convolution" bottom: "x" top: "c" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "n_bn" type: "BatchNorm" bottom: "c" top: "n" }
    layer { name: "n_scale" type: "Scale" bottom: "n" top: "n" scale_param { bias_term: true } }
    layer { name: "y" type: "Eltwise" bottom: "c" bottom: "n" top: "y" }
  weights:
    c: [[[4, 6, 3, 3], -0.20618, 0.20618, 79274], [[4], -0.3, 0.3, 12732]]
    n_bn: [[[4], -272.607, 272.607, 78032], [[4], 495.44, 1156.03, 32198], [[1], 999.982, 999.982, 79132]]
    n_scale: [[[4], 0.6, 1.4, 31932], [[4], -0.3, 0.3, 27306]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 9, 11]}

batchnorm-conv-scale-relu:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "y_bn" type: "BatchNorm" bottom: "y" top: "y" }
    layer { name: "y_scale" type: "Scale" bottom: "y" top: "y" scale_param { bias_term: true } }
    layer { name: "y_relu" type: "ReLU" bottom: "y" top: "y" }
  weights:
    y: [[[4, 6, 3, 3], -0.20618, 0.20618, 300], [[4], -0.3, 0.3, 64986]]
    y_bn: [[[4], -298.078, 298.078, 38419], [[4], 592.346, 1382.14, 72293], [[1], 999.982, 999.982, 23103]]
    y_scale: [[[4], 0.6, 1.4, 5220], [[4], -0.3, 0.3, 31922]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 9, 11]}

batchnorm-eps:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BatchNorm" bottom: "x" top: "y" batch_norm_param { eps: 0.3 } }
  weights:
    y: [[[6], -342.95, 342.95, 300], [[6], 784.112, 1829.59, 64986], [[1], 999.982, 999.982, 28480]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

batchnorm-shared-conv-weights:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" param { name: "w" } param { name: "b" } convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "y_bn" type: "BatchNorm" bottom: "y" top: "y" }
    layer { name: "y_scale" type: "Scale" bottom: "y" top: "y" scale_param { bias_term: true } }
    layer { name: "z" type: "Convolution" bottom: "x" top: "z" param { name: "w" } param { name: "b" } convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "z_bn" type: "BatchNorm" bottom: "z" top: "z" }
    layer { name: "z_scale" type: "Scale" bottom: "z" top: "z" scale_param { bias_term: true } }
  weights:
    y: [[[4, 6, 3, 3], -0.20618, 0.20618, 300], [[4], -0.3, 0.3, 64986]]
    y_bn: [[[4], -298.078, 298.078, 38419], [[4], 592.346, 1382.14, 72293], [[1], 999.982, 999.982, 23103]]
    y_scale: [[[4], 0.6, 1.4, 5220], [[4], -0.3, 0.3, 31922]]
    z: [[[4, 6, 3, 3], -0.20618, 0.20618, 300], [[4], -0.3, 0.3, 64986]]
    z_bn: [[[4], -298.078, 298.078, 64861], [[4], 592.346, 1382.14, 21259], [[1], 999.982, 999.982, 63601]]
    z_scale: [[[4], 0.6, 1.4, 9185], [[4], -0.3, 0.3, 69879]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 9, 11], z: [2, 4, 9, 11]}

lrn-across:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "LRN" bottom: "x" top: "y" lrn_param { local_size: 5 alpha: 2 beta: 0.75 k: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

lrn-defaults:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "LRN" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

lrn-within:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "LRN" bottom: "x" top: "y" lrn_param { local_size: 3 alpha: 2 beta: 0.6 norm_region: WITHIN_CHANNEL } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

lrn-within-ignores-k:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "LRN" bottom: "x" top: "y" lrn_param { local_size: 5 alpha: 1 k: 3 norm_region: WITHIN_CHANNEL } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

mvn-across:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "MVN" bottom: "x" top: "y" mvn_param { across_channels: true } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

mvn-default:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "MVN" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

mvn-eps:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "MVN" bottom: "x" top: "y" mvn_param { eps: 0.5 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

mvn-mean-only:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "MVN" bottom: "x" top: "y" mvn_param { normalize_variance: false } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

softmax-2d:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 10 } } }
    layer { name: "y" type: "Softmax" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[3, 10], -2, 2, 923]}
      outputs: {y: [3, 10]}

softmax-axis-0:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 4 } } }
    layer { name: "y" type: "Softmax" bottom: "x" top: "y" softmax_param { axis: 0 } }
  runs:
    - inputs: {x: [[3, 4], -2, 2, 923]}
      outputs: {y: [3, 4]}

softmax-axis-2:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 4 dim: 5 } } }
    layer { name: "y" type: "Softmax" bottom: "x" top: "y" softmax_param { axis: 2 } }
  runs:
    - inputs: {x: [[2, 3, 4, 5], -2, 2, 923]}
      outputs: {y: [2, 3, 4, 5]}

softmax-channels:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 4 dim: 5 } } }
    layer { name: "y" type: "Softmax" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 4, 5], -2, 2, 923]}
      outputs: {y: [2, 6, 4, 5]}

softmax-last:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 7 dim: 3 } } }
    layer { name: "y" type: "Softmax" bottom: "x" top: "y" softmax_param { axis: -1 } }
  runs:
    - inputs: {x: [[2, 7, 3], -2, 2, 923]}
      outputs: {y: [2, 7, 3]}

batchnorm-nvcaffe:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BatchNorm" bottom: "x" top: "y" batch_norm_param { scale_bias: true eps: 0.0001 } }
  weights:
    y: [[[6], -0.342956, 0.342956, 300], [[6], 0.784126, 1.82963, 64986], [[1], 999.982, 999.982, 28480], [[6], 0.6, 1.4, 86870], [[6], -0.3, 0.3, 50293]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bn-pspnet:
  options: {fork: pspnet}
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BN" bottom: "x" top: "y" bn_param { slope_filler { type: "constant" value: 1 } bias_filler { type: "constant" value: 0 } frozen: true momentum: 0.95 } }
  weights:
    y: [[[1, 6, 1, 1], 0.6, 1.4, 300], [[1, 6, 1, 1], -0.3, 0.3, 64986], [[1, 6, 1, 1], -0.3, 0.3, 28480], [[1, 6, 1, 1], 0.784126, 1.82963, 86870]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bn-segnet-batch-statistics:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BN" bottom: "x" top: "y" bn_param { scale_filler { type: "constant" value: 1 } shift_filler { type: "constant" value: 0 } } }
  weights:
    y: [[[1, 6, 1, 1], 0.6, 1.4, 300], [[1, 6, 1, 1], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bn-segnet-inference:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BN" bottom: "x" top: "y" bn_param { bn_mode: INFERENCE scale_filler { type: "constant" value: 1 } shift_filler { type: "constant" value: 0 } } }
  weights:
    y: [[[1, 6, 1, 1], 0.6, 1.4, 300], [[1, 6, 1, 1], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

normalize-default:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Normalize" bottom: "x" top: "y" }
  weights:
    y: [[[], 5.0, 20.0, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

normalize-per-channel:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Normalize" bottom: "x" top: "y" norm_param { across_spatial: false channel_shared: false } }
  weights:
    y: [[[6], 5.0, 20.0, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

normalize-shared-per-pixel:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Normalize" bottom: "x" top: "y" norm_param { across_spatial: false } }
  weights:
    y: [[[], 5.0, 20.0, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

normalize-whole-per-channel:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Normalize" bottom: "x" top: "y" norm_param { channel_shared: false eps: 2 } }
  weights:
    y: [[[6], 5.0, 20.0, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

lrn-negative-beta:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 3 dim: 4 } } }
    layer { name: "y" type: "LRN" bottom: "x" top: "y" lrn_param { local_size: 3 alpha: 0.5 beta: -0.5 k: 2 } }
  runs:
    - inputs: {x: [[2, 6, 3, 4], -2, 2, 33923]}
      outputs: {y: [2, 6, 3, 4]}

batchnorm-in-train-phase:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 2 dim: 4 dim: 5 } } }
    layer { name: "y" type: "BatchNorm" bottom: "x" top: "y" phase: TRAIN }
  weights: {y: [[[2], 0.5, 1, 300], [[2], 0.5, 1, 64986], [[1], 0.5, 1, 28480]]}
  runs:
    - inputs: {x: [[3, 2, 4, 5], -2, 2, 33923]}
      outputs: {y: [3, 2, 4, 5]}

mvn-2d:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 7 } } }
    layer { name: "y" type: "MVN" bottom: "x" top: "y" mvn_param { across_channels: true } }
  runs:
    - inputs: {x: [[3, 7], -2, 2, 33923]}
      outputs: {y: [3, 7, 1, 1]}
