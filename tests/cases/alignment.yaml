alignment-side-output:
  oracle: BVLC Caffe 1.0's Crop, at the offsets of pycaffe's coord_map
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 8 dim: 9 } } }
    layer { name: "c" type: "Convolution" bottom: "x" top: "c" convolution_param { num_output: 2 bias_term: false kernel_size: 3 pad: 3 } }
    layer { name: "r" type: "ReLU" bottom: "c" top: "r" }
    layer { name: "p" type: "Pooling" bottom: "r" top: "p" pooling_param { kernel_size: 2 stride: 2 } }
    layer { name: "d" type: "Convolution" bottom: "p" top: "d" convolution_param { num_output: 2 bias_term: false kernel_size: 3 pad: 2 dilation: 2 } }
    layer { name: "u" type: "Deconvolution" bottom: "d" top: "u" convolution_param { num_output: 2 bias_term: false kernel_size: 4 stride: 2 } }
    layer { name: "y" type: "AutoCrop" bottom: "u" bottom: "x" top: "y" }
  options: {input_shape: 'x:N,2,H,W'}
  weights:
    c: [[[2, 2, 3, 3], -1, 1, 103]]
    d: [[[2, 2, 3, 3], -1, 1, 104]]
    u: [[[2, 2, 4, 4], -1, 1, 105]]
  runs:
    - inputs: {x: [[1, 2, 8, 9], -2, 2, 101]}
      outputs: {y: [1, 2, 8, 9]}
    - inputs: {x: [[2, 2, 11, 6], -2, 2, 102]}
      outputs: {y: [2, 2, 11, 6]}

alignment-through-another-crop:
  oracle: BVLC Caffe 1.0's Crop, at the offsets of pycaffe's coord_map
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 8 dim: 10 } } }
    layer { name: "c" type: "Convolution" bottom: "x" top: "c" convolution_param { num_output: 2 bias_term: false kernel_size: 3 pad: 6 } }
    layer { name: "p" type: "Pooling" bottom: "c" top: "p" pooling_param { kernel_size: 2 stride: 2 } }
    layer { name: "q" type: "Convolution" bottom: "p" top: "q" convolution_param { num_output: 2 bias_term: false kernel_size: 3 } }
    layer { name: "a" type: "AutoCrop" bottom: "p" bottom: "q" top: "a" }
    layer { name: "e" type: "Eltwise" bottom: "a" bottom: "q" top: "e" }
    layer { name: "u" type: "Deconvolution" bottom: "e" top: "u" convolution_param { num_output: 2 bias_term: false kernel_size: 4 stride: 2 } }
    layer { name: "y" type: "AutoCrop" bottom: "u" bottom: "x" top: "y" }
  weights:
    c: [[[2, 2, 3, 3], -1, 1, 107]]
    q: [[[2, 2, 3, 3], -1, 1, 108]]
    u: [[[2, 2, 4, 4], -1, 1, 109]]
  runs:
    - inputs: {x: [[1, 2, 8, 10], -2, 2, 106]}
      outputs: {y: [1, 2, 8, 10]}

alignment-axes-differ:
  oracle: BVLC Caffe 1.0's Crop, at the offsets of pycaffe's coord_map
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 5 dim: 6 } } }
    layer { name: "c" type: "Convolution" bottom: "x" top: "c" convolution_param { num_output: 2 bias_term: false kernel_size: [3, 5] pad: [2, 5] } }
    layer { name: "y" type: "AutoCrop" bottom: "c" bottom: "x" top: "y" }
  weights:
    c: [[[2, 2, 3, 5], -1, 1, 111]]
  runs:
    - inputs: {x: [[1, 2, 5, 6], -2, 2, 110]}
      outputs: {y: [1, 2, 5, 6]}

alignment-crop-of-fcn:
  oracle: BVLC Caffe 1.0's Crop, at the offsets of pycaffe's coord_map
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 7 dim: 8 } } }
    layer { name: "c" type: "Convolution" bottom: "x" top: "c" convolution_param { num_output: 2 bias_term: false kernel_size: 3 pad: 3 } }
    layer { name: "r" type: "ReLU" bottom: "c" top: "r" }
    layer { name: "p" type: "Pooling" bottom: "r" top: "p" pooling_param { kernel_size: 2 stride: 2 } }
    layer { name: "d" type: "Convolution" bottom: "p" top: "d" convolution_param { num_output: 2 bias_term: false kernel_size: 3 pad: 2 dilation: 2 } }
    layer { name: "u" type: "Deconvolution" bottom: "d" top: "u" convolution_param { num_output: 2 bias_term: false kernel_size: 4 stride: 2 } }
    layer { name: "y" type: "Crop" bottom: "u" bottom: "x" top: "y" }
  options: {set: {Crop.dialect: fcn}}
  weights:
    c: [[[2, 2, 3, 3], -1, 1, 113]]
    d: [[[2, 2, 3, 3], -1, 1, 114]]
    u: [[[2, 2, 4, 4], -1, 1, 115]]
  runs:
    - inputs: {x: [[1, 2, 7, 8], -2, 2, 112]}
      outputs: {y: [1, 2, 7, 8]}
