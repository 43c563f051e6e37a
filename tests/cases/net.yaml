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
