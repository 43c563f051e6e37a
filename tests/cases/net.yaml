dummy-data-constant:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 5 } } }
    layer { name: "d" type: "DummyData" top: "d" dummy_data_param { shape { dim: 2 dim: 5 } data_filler { type: "constant" value: 0.7 } } }
    layer { name: "y" type: "Concat" bottom: "x" bottom: "d" top: "y" }
  runs:
    - inputs: {x: [[2, 5], -2, 2, 923]}
      outputs: {y: [2, 10]}

net-duplicate-layer-names:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "a" type: "Convolution" bottom: "x" top: "a" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "act" type: "ReLU" bottom: "a" top: "b" }
    layer { name: "act" type: "TanH" bottom: "b" top: "y" }
  weights:
    a: [[[4, 6, 3, 3], -0.20618, 0.20618, 69668], [[4], -0.3, 0.3, 64786]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 9, 11]}

net-in-place-chain:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "y_relu" type: "ReLU" bottom: "y" top: "y" }
    layer { name: "y_dropout" type: "Dropout" bottom: "y" top: "y" }
    layer { name: "y_power" type: "Power" bottom: "y" top: "y" power_param { shift: 1 } }
    layer { name: "y_tanh" type: "TanH" bottom: "y" top: "y" }
  weights:
    y: [[[4, 6, 3, 3], -0.20618, 0.20618, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 9, 11]}

net-in-place-on-input:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "x_bn" type: "BatchNorm" bottom: "x" top: "x" }
    layer { name: "x_scale" type: "Scale" bottom: "x" top: "x" scale_param { bias_term: true } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
  weights:
    x_bn: [[[6], -342.95, 342.95, 31734], [[6], 784.112, 1829.59, 18688], [[1], 999.982, 999.982, 28090]]
    x_scale: [[[6], 0.6, 1.4, 41159], [[6], -0.3, 0.3, 32241]]
    y: [[[4, 6, 3, 3], -0.204823, 0.204823, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 9, 11]}

net-input-dim:
  net: |
    input: "x"
    input_dim: 1 input_dim: 3 input_dim: 6 input_dim: 7
    input: "b"
    input_dim: 1 input_dim: 2 input_dim: 6 input_dim: 7
    layer { name: "y" type: "Concat" bottom: "x" bottom: "b" top: "y" }
  runs:
    - inputs: {x: [[1, 3, 6, 7], -2, 2, 923], b: [[1, 2, 6, 7], -2, 2, 681]}
      outputs: {y: [1, 5, 6, 7]}

net-input-shape:
  net: |
    input: "x"
    input_shape { dim: 2 dim: 8 }
    layer { name: "y" type: "InnerProduct" bottom: "x" top: "y" inner_product_param { num_output: 5  } }
  weights:
    y: [[[5, 8], -0.590266, 0.590266, 300], [[5], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 8], -2, 2, 923]}
      outputs: {y: [2, 5]}

net-intermediate-outputs:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "a" type: "Convolution" bottom: "x" top: "a" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "b_bn" type: "BatchNorm" bottom: "a" top: "b" }
    layer { name: "b_scale" type: "Scale" bottom: "b" top: "b" scale_param { bias_term: true } }
    layer { name: "b_relu" type: "ReLU" bottom: "b" top: "b" }
    layer { name: "y" type: "InnerProduct" bottom: "b" top: "y" inner_product_param { num_output: 5  } }
  options: {outputs: 'a,b'}
  weights:
    a: [[[4, 6, 3, 3], -0.20618, 0.20618, 69668], [[4], -0.3, 0.3, 64786]]
    b_bn: [[[4], -279.209, 279.209, 50027], [[4], 519.726, 1212.69, 26973], [[1], 999.982, 999.982, 90215]]
    b_scale: [[[4], 0.6, 1.4, 35528], [[4], -0.3, 0.3, 96318]]
    y: [[[5, 396], -0.0984047, 0.0984047, 300], [[5], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {a: [2, 4, 9, 11], b: [2, 4, 9, 11]}

net-layer-named-as-another-blob:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Convolution" bottom: "x" top: "a" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "a" type: "Convolution" bottom: "a" top: "b" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "x2" type: "Eltwise" bottom: "a" bottom: "b" top: "y" }
  weights:
    b: [[[4, 6, 3, 3], -0.20618, 0.20618, 26781], [[4], -0.3, 0.3, 68875]]
    a: [[[4, 4, 3, 3], -0.303642, 0.303642, 69668], [[4], -0.3, 0.3, 64786]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 9, 11]}

net-memory-data:
  net: |
    layer { name: "x" type: "MemoryData" top: "x" top: "label" memory_data_param { batch_size: 2 channels: 3 height: 6 width: 7 } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
  weights:
    y: [[[4, 3, 3, 3], -0.295886, 0.295886, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 3, 6, 7], -2, 2, 923]}
      outputs: {y: [2, 4, 6, 7]}

net-odd-names:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "卷积 1" type: "Convolution" bottom: "x" top: "conv/1:0" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "a/b" type: "ReLU" bottom: "conv/1:0" top: "conv/1:0" }
    layer { name: "../w" type: "Convolution" bottom: "conv/1:0" top: "输出" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
  weights:
    卷积 1: [[[4, 6, 3, 3], -0.20618, 0.20618, 79381], [[4], -0.3, 0.3, 25347]]
    ../w: [[[4, 4, 3, 3], -0.407792, 0.407792, 28796], [[4], -0.3, 0.3, 56202]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {输出: [2, 4, 9, 11]}

net-one-shape-two-inputs:
  net: |
    layer { name: "x" type: "Input" top: "x" top: "b" input_param { shape { dim: 2 dim: 8 } } }
    layer { name: "y" type: "Eltwise" bottom: "x" bottom: "b" top: "y" }
  runs:
    - inputs: {x: [[2, 8], -2, 2, 923], b: [[2, 8], -2, 2, 681]}
      outputs: {y: [2, 8]}

net-phase-rules:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "a" type: "Convolution" bottom: "x" top: "a" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "t" type: "Power" bottom: "a" top: "a" include { phase: TRAIN } power_param { scale: 9 } }
    layer { name: "a_relu" type: "ReLU" bottom: "a" top: "a" exclude { phase: TRAIN } }
    layer { name: "y" type: "Sigmoid" bottom: "a" top: "y" include { phase: TEST } }
    layer { name: "z" type: "TanH" bottom: "a" top: "z" include { stage: "extra" } }
  weights:
    a: [[[4, 6, 3, 3], -0.20618, 0.20618, 69668], [[4], -0.3, 0.3, 64786]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 9, 11]}

net-state-in-file:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    state { stage: "deploy" }
    layer { name: "y" type: "TanH" bottom: "x" top: "y" include { stage: "deploy" } }
    layer { name: "z" type: "ReLU" bottom: "x" top: "z" include { not_stage: "deploy" } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

net-v0-layers:
  net: |
    input: "x"
    input_dim: 2 input_dim: 3 input_dim: 10 input_dim: 10
    layers { layer { name: "pad" type: "padding" pad: 1 } bottom: "x" top: "pad" }
    layers { layer { name: "c" type: "conv" num_output: 4 kernelsize: 3 stride: 1 } bottom: "pad" top: "c" }
    layers { layer { name: "r" type: "relu" } bottom: "c" top: "c" }
    layers { layer { name: "n" type: "lrn" local_size: 3 alpha: 0.5 beta: 0.75 } bottom: "c" top: "n" }
    layers { layer { name: "p" type: "pool" pool: MAX kernelsize: 3 stride: 2 } bottom: "n" top: "p" }
    layers { layer { name: "f" type: "innerproduct" num_output: 5 } bottom: "p" top: "y" }
  v1: true
  weights:
    c: [[[4, 3, 3, 3], -0.290403, 0.290403, 79274], [[4], -0.3, 0.3, 12732]]
    f: [[[5, 100], -0.166248, 0.166248, 99329], [[5], -0.3, 0.3, 75383]]
  runs:
    - inputs: {x: [[2, 3, 10, 10], -2, 2, 923]}
      outputs: {y: [2, 5]}

net-v1-layers:
  net: |
    input: "x"
    input_dim: 2 input_dim: 3 input_dim: 10 input_dim: 10
    layers { name: "c" type: CONVOLUTION bottom: "x" top: "c" blobs_lr: 1 blobs_lr: 2 weight_decay: 1 weight_decay: 0 convolution_param { num_output: 4 kernel_size: 3 } }
    layers { name: "r" type: RELU bottom: "c" top: "c" }
    layers { name: "p" type: POOLING bottom: "c" top: "p" pooling_param { pool: AVE kernel_size: 3 stride: 2 } }
    layers { name: "f" type: INNER_PRODUCT bottom: "p" top: "f" inner_product_param { num_output: 5 } }
    layers { name: "s" type: SOFTMAX bottom: "f" top: "y" }
  v1: true
  weights:
    c: [[[4, 3, 3, 3], -0.290403, 0.290403, 79274], [[4], -0.3, 0.3, 12732]]
    f: [[[5, 64], -0.414033, 0.414033, 99329], [[5], -0.3, 0.3, 75383]]
  runs:
    - inputs: {x: [[2, 3, 10, 10], -2, 2, 923]}
      outputs: {y: [2, 5]}

parameter:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 5 } } }
    layer { name: "p" type: "Parameter" top: "p" parameter_param { shape { dim: 2 dim: 5 } } }
    layer { name: "y" type: "Eltwise" bottom: "x" bottom: "p" top: "y" }
  weights:
    p: [[[2, 5], -1.0, 1.0, 92547]]
  runs:
    - inputs: {x: [[2, 5], -2, 2, 923]}
      outputs: {y: [2, 5]}

filler-bilinear:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 5 dim: 6 } } }
    layer { name: "y" type: "Deconvolution" bottom: "x" top: "y" convolution_param { num_output: 2 kernel_size: 4 stride: 2 bias_term: false weight_filler { type: "bilinear" } } }
  weights: {}
  runs:
    - inputs: {x: [[1, 2, 5, 6], -2, 2, 33923]}
      outputs: {y: [1, 2, 12, 14]}

filler-bilinear-of-release-1:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 5 dim: 6 } } }
    layer { name: "y" type: "Deconvolution" bottom: "x" top: "y" convolution_param { num_output: 2 group: 2 kernel_size: 6 stride: 3 bias_term: false weight_filler { type: "bilinear" } } }
  options: {set: y.dialect=bvlc-1.0}
  weights: {}
  runs:
    - inputs: {x: [[1, 2, 5, 6], -2, 2, 33923]}
      outputs: {y: [1, 2, 18, 21]}

filler-frozen-constant:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 4 dim: 5 } } }
    layer { name: "y" type: "Scale" bottom: "x" top: "y" param { lr_mult: 0 } scale_param { filler { type: "constant" value: 2.5 } } }
  weights: {}
  runs:
    - inputs: {x: [[2, 3, 4, 5], -2, 2, 33923]}
      outputs: {y: [2, 3, 4, 5]}

filler-defaults:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 4 dim: 5 } } }
    layer { name: "a" type: "PReLU" bottom: "x" top: "a" }
    layer { name: "b" type: "Scale" bottom: "a" top: "b" scale_param { bias_term: true } }
    layer { name: "c" type: "Bias" bottom: "b" top: "c" }
    layer { name: "y" type: "InnerProduct" bottom: "c" top: "y" inner_product_param { num_output: 2 weight_filler { value: 0.5 } } }
  options: {fill_missing: true}
  weights: {}
  runs:
    - inputs: {x: [[2, 3, 4, 5], -2, 2, 33923]}
      outputs: {y: [2, 2]}

share-permissive:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 } } }
    layer { name: "a" type: "InnerProduct" bottom: "x" top: "a" param { name: "w" } inner_product_param { num_output: 4 bias_term: false } }
    layer { name: "y" type: "InnerProduct" bottom: "a" top: "y" param { name: "w" share_mode: PERMISSIVE } inner_product_param { num_output: 6 bias_term: false } }
  weights: {a: [[[4, 6], -1, 1, 69668]], y: [[[6, 4], -1, 1, 300]]}
  runs:
    - inputs: {x: [[2, 6], -2, 2, 33923]}
      outputs: {y: [2, 6]}

share-loaded-through-a-cut-layer:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 4 } } }
    layer { name: "y" type: "InnerProduct" bottom: "x" top: "y" param { name: "w" } inner_product_param { num_output: 4 bias_term: false } }
    layer { name: "b" type: "InnerProduct" bottom: "y" top: "b" param { name: "w" } inner_product_param { num_output: 4 bias_term: false } }
  options: {outputs: y}
  runs:
    - inputs: {x: [[2, 4], -2, 2, 923]}
      outputs: {y: [2, 4]}
  weights: {y: [[[4, 4], -1, 1, 300]], b: [[[4, 4], -1, 1, 26781]]}

blobs-in-prototxt:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 } } }
    layer { name: "y" type: "InnerProduct" bottom: "x" top: "y" inner_product_param { num_output: 2 } blobs { shape { dim: 2 dim: 3 } data: [1, -2, 3, 0.5, 4, -1] } blobs { shape { dim: 2 } data: 7 data: -7 } }
  weights: {}
  runs:
    - inputs: {x: [[2, 3], -2, 2, 33923]}
      outputs: {y: [2, 2]}

blobs-in-prototxt-replaced:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 } } }
    layer { name: "y" type: "Bias" bottom: "x" top: "y" blobs { shape { dim: 3 } data: [10, 20, 30] } }
  weights: {y: [[[3], -1, 1, 300]]}
  runs:
    - inputs: {x: [[2, 3], -2, 2, 33923]}
      outputs: {y: [2, 3]}

in-place-through-reshape:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 4 } } }
    layer { name: "a" type: "TanH" bottom: "x" top: "a" }
    layer { name: "flat" type: "Reshape" bottom: "a" top: "flat" reshape_param { shape { dim: 0 dim: -1 } } }
    layer { name: "before" type: "AbsVal" bottom: "a" top: "before" }
    layer { name: "relu" type: "ReLU" bottom: "flat" top: "flat" }
    layer { name: "after" type: "Sigmoid" bottom: "a" top: "after" }
  runs:
    - inputs: {x: [[2, 3, 4], -2, 2, 33923]}
      outputs: {after: [2, 3, 4], before: [2, 3, 4], flat: [2, 12]}

in-place-through-split:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 4 } } }
    layer { name: "a" type: "TanH" bottom: "x" top: "a" }
    layer { name: "s" type: "Split" bottom: "a" top: "left" top: "right" }
    layer { name: "relu" type: "ReLU" bottom: "left" top: "left" }
  runs:
    - inputs: {x: [[2, 3, 4], -2, 2, 33923]}
      outputs: {left: [2, 3, 4], right: [2, 3, 4]}

input-only-silenced:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 } } }
    layer { name: "unused" type: "Input" top: "unused" input_param { shape { dim: 2 dim: 1 } } }
    layer { name: "hush" type: "Silence" bottom: "unused" }
    layer { name: "y" type: "TanH" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 3], -2, 2, 33923], unused: [[2, 1], -2, 2, 30233]}
      outputs: {y: [2, 3]}

v0-padding:
  net: |
    input: "x" input_dim: 1 input_dim: 2 input_dim: 6 input_dim: 7
    layers { layer { name: "pad" type: "padding" pad: 2 } bottom: "x" top: "padded" }
    layers { layer { name: "y" type: "conv" num_output: 3 kernelsize: 3 stride: 2 } bottom: "padded" top: "y" }
  weights: {y: [[[3, 2, 3, 3], -1, 1, 300], [[3], -1, 1, 64986]]}
  runs:
    - inputs: {x: [[1, 2, 6, 7], -2, 2, 33923]}
      outputs: {y: [1, 3, 4, 5]}

tiny:
  net: |
    name: "tiny"
    layer {
      name: "data" type: "Input" top: "data"
      input_param { shape { dim: 1 dim: 3 dim: 8 dim: 8 } }
    }
    layer {
      name: "conv1" type: "Convolution" bottom: "data" top: "conv1"
      convolution_param { num_output: 4 kernel_size: 3 bias_term: true }
    }
    layer {
      name: "norm1" type: "BatchNorm" bottom: "conv1" top: "conv1"
      batch_norm_param { eps: 0.001 }
    }
    layer {
      name: "pool1" type: "Pooling" bottom: "conv1" top: "pool1"
      pooling_param { pool: MAX kernel_size: 3 stride: 2 }
    }
    layer {
      name: "score" type: "InnerProduct" bottom: "pool1" top: "score"
      inner_product_param { num_output: 5 }
    }
  weights: {conv1: [[[4, 3, 3, 3], -1, 1, 70371], [[4], -1, 1, 45013]], norm1: [[[4], 0.5, 1, 93022], [[4], 0.5, 1, 54312], [[1], 0.5, 1, 45234]], score: [[[5, 36], -1, 1, 17085], [[5], -1, 1, 77163]]}
  runs:
    - inputs: {data: [[1, 3, 8, 8], -2, 2, 45923]}
      outputs: {score: [1, 5]}

batchnorm-zero-factor:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 4 dim: 4 } } }
    layer { name: "a" type: "Convolution" bottom: "x" top: "a" convolution_param { num_output: 2 kernel_size: 3 } }
    layer { name: "y" type: "BatchNorm" bottom: "a" top: "y" }
  weights:
    a: [[[2, 3, 3, 3], -1, 1, 1], [[2], -1, 1, 2]]
    y: [[[2], 1, 2, 3], [[2], 1, 2, 4], {shape: [1], values: [0]}]
  runs:
    - inputs: {x: [[2, 3, 4, 4], -2, 2, 33923]}
      outputs: {y: [2, 2, 2, 2]}
