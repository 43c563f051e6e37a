conv-1d:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 17 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 3 stride: 2 pad: 1 } }
  weights:
    y: [[[4, 3, 3], -0.508808, 0.508808, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 3, 17], -2, 2, 923]}
      outputs: {y: [2, 4, 9]}

conv-3d:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 3 dim: 5 dim: 8 dim: 8 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 3 pad: 1 stride: 1 stride: 2 stride: 2 } }
  weights:
    y: [[[4, 3, 3, 3, 3], -0.169636, 0.169636, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[1, 3, 5, 8, 8], -2, 2, 923]}
      outputs: {y: [1, 4, 5, 4, 4]}

conv-axis-2:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 4 dim: 7 dim: 8 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 3 axis: 2 } }
  weights:
    y: [[[4, 4, 3, 3], -0.218405, 0.218405, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 3, 4, 7, 8], -2, 2, 923]}
      outputs: {y: [2, 3, 4, 5, 6]}

conv-depthwise:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 3 group: 6 pad: 1 } }
  weights:
    y: [[[6, 1, 3, 3], -0.505036, 0.505036, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

conv-dilated:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 3 dilation: 2 pad: 2 } }
  weights:
    y: [[[6, 6, 3, 3], -0.20618, 0.20618, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

conv-dilated-per-axis:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 3 dilation: 1 dilation: 3 } }
  weights:
    y: [[[6, 6, 3, 3], -0.20618, 0.20618, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 7, 5]}

conv-engine:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 3 engine: CAFFE force_nd_im2col: true } }
  weights:
    y: [[[6, 6, 3, 3], -0.20618, 0.20618, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 7, 9]}

conv-group:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 3 group: 2 } }
  weights:
    y: [[[6, 3, 3, 3], -0.291582, 0.291582, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 7, 9]}

conv-hw:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_h: 1 kernel_w: 5 pad_h: 0 pad_w: 2 stride_h: 2 stride_w: 1 } }
  weights:
    y: [[[6, 6, 1, 5], -0.276619, 0.276619, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 5, 11]}

conv-list-syntax:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: [3, 5] pad: [1, 2] } }
  weights:
    y: [[[6, 6, 3, 5], -0.159706, 0.159706, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

conv-no-bias:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 1 bias_term: false } }
  weights:
    y: [[[6, 6, 1, 1], -0.61854, 0.61854, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

conv-pad-stride:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 3 pad: 2 stride: 2 } }
  weights:
    y: [[[6, 6, 3, 3], -0.20618, 0.20618, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 6, 7]}

conv-pad-w-only:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 3 pad_w: 1 } }
  weights:
    y: [[[6, 6, 3, 3], -0.20618, 0.20618, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 7, 11]}

conv-plain:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 3 } }
  weights:
    y: [[[6, 6, 3, 3], -0.20618, 0.20618, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 7, 9]}

conv-repeated:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 3 kernel_size: 2 pad: 1 pad: 0 stride: 1 stride: 3 } }
  weights:
    y: [[[6, 6, 3, 2], -0.252518, 0.252518, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 4]}

conv-shared-weights:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 6 dim: 7 dim: 7 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" param { name: "w" } param { name: "b" } convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "z" type: "Convolution" bottom: "b" top: "z" param { name: "w" } param { name: "b" } convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
  weights:
    y: [[[4, 6, 3, 3], -0.20618, 0.20618, 300], [[4], -0.3, 0.3, 64986]]
    z: [[[4, 6, 3, 3], -0.20618, 0.20618, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 6, 7, 7], -2, 2, 681]}
      outputs: {y: [2, 4, 9, 11], z: [2, 4, 7, 7]}

conv-two-bottoms:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" bottom: "b" top: "y" top: "z" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
  weights:
    y: [[[4, 6, 3, 3], -0.20618, 0.20618, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 6, 9, 11], -2, 2, 681]}
      outputs: {y: [2, 4, 9, 11], z: [2, 4, 9, 11]}

deconv-3d:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 3 dim: 3 dim: 4 dim: 5 } } }
    layer { name: "y" type: "Deconvolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 2 stride: 2 } }
  weights:
    y: [[[3, 4, 2, 2, 2], -0.912034, 0.912034, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[1, 3, 3, 4, 5], -2, 2, 923]}
      outputs: {y: [1, 4, 6, 8, 10]}

deconv-dilated:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Deconvolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 3 dilation: 2 } }
  weights:
    y: [[[6, 4, 3, 3], -0.289365, 0.289365, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 13, 15]}

deconv-group:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Deconvolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 4 stride: 2 pad: 1 group: 6 bias_term: false } }
  weights:
    y: [[[6, 1, 4, 4], -0.757553, 0.757553, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 18, 22]}

deconv-group-2:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Deconvolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 3 stride: 2 group: 2 } }
  weights:
    y: [[[6, 2, 3, 3], -0.612611, 0.612611, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 19, 23]}

deconv-hw:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Deconvolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_h: 2 kernel_w: 3 stride_h: 2 stride_w: 3 pad_h: 0 pad_w: 1 } }
  weights:
    y: [[[6, 4, 2, 3], -0.599503, 0.599503, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 18, 31]}

deconv-plain:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Deconvolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 4 stride: 2 pad: 1 } }
  weights:
    y: [[[6, 4, 4, 4], -0.30927, 0.30927, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 18, 22]}

im2col:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 2 dim: 6 dim: 7 } } }
    layer { name: "y" type: "Im2col" bottom: "x" top: "y" convolution_param { kernel_size: 3 stride: 2 pad: 1 } }
  runs:
    - inputs: {x: [[2, 2, 6, 7], -2, 2, 923]}
      outputs: {y: [2, 18, 3, 4]}

conv-hole:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 4 kernel_size: 3 pad: 2 hole: 2 } }
  weights:
    y: [[[4, 6, 3, 3], -0.20618, 0.20618, 300], [[4], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 4, 9, 11]}

convolution-depthwise:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ConvolutionDepthwise" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 3 pad: 1 stride: 2 } }
  weights:
    y: [[[6, 1, 3, 3], -0.505036, 0.505036, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 5, 6]}

depthwise-convolution:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "DepthwiseConvolution" bottom: "x" top: "y" convolution_param { num_output: 6 kernel_size: 3 pad: 1 stride: 1 group: 6 bias_term: false } }
  weights:
    y: [[[6, 1, 3, 3], -0.505036, 0.505036, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

conv-kernel-overhangs-input:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 2 dim: 9 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 3 kernel_size: 3 stride: 2 } }
  weights: {y: [[[3, 2, 3, 3], -1, 1, 300], [[3], -1, 1, 64986]]}
  runs:
    - inputs: {x: [[1, 2, 2, 9], -2, 2, 33923]}
      outputs: {y: [1, 3, 1, 4]}

conv-axis-0:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 6 dim: 7 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 2 kernel_size: 3 axis: 0 } }
  weights: {y: [[[2, 3, 3, 3], -1, 1, 300], [[2], -1, 1, 64986]]}
  runs:
    - inputs: {x: [[3, 6, 7], -2, 2, 33923]}
      outputs: {y: [2, 4, 5]}

conv-in-place:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 6 } } }
    layer { name: "a" type: "TanH" bottom: "x" top: "y" }
    layer { name: "y" type: "Convolution" bottom: "y" top: "y" convolution_param { num_output: 3 kernel_size: 3 pad: 1 } }
  weights: {y: [[[3, 3, 3, 3], -1, 1, 300], [[3], -1, 1, 64986]]}
  runs:
    - inputs: {x: [[2, 3, 5, 6], -2, 2, 33923]}
      outputs: {y: [2, 3, 5, 6]}

conv-padded-pointwise:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 3 dim: 4 dim: 5 } } }
    layer { name: "y" type: "Convolution" bottom: "x" top: "y" convolution_param { num_output: 2 kernel_size: 1 pad: 1 } }
  weights: {y: [[[2, 3, 1, 1], -1, 1, 300], [[2], -1, 1, 64986]]}
  runs:
    - inputs: {x: [[1, 3, 4, 5], -2, 2, 33923]}
      outputs: {y: [1, 2, 6, 7]}
