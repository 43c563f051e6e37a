dynamic-interp-zoom:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Interp" bottom: "x" top: "y" interp_param { zoom_factor: 2 } }
  options: {input_shape: 'x:N,6,H,W'}
  runs:
    - inputs: {x: [[1, 6, 16, 16], -2, 2, 923]}
      outputs: {y: [1, 6, 31, 31]}
    - inputs: {x: [[3, 6, 17, 22], -2, 2, 924]}
      outputs: {y: [3, 6, 33, 43]}
    - inputs: {x: [[2, 6, 23, 19], -2, 2, 925]}
      outputs: {y: [2, 6, 45, 37]}

dynamic-ssd-batch:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 3 dim: 64 dim: 64 } } }
    layer { name: "f" type: "Convolution" bottom: "x" top: "f" convolution_param { num_output: 8 kernel_size: 3 stride: 8 } }
    layer { name: "l" type: "Convolution" bottom: "f" top: "l" convolution_param { num_output: 16 kernel_size: 3 pad: 1 } }
    layer { name: "c" type: "Convolution" bottom: "f" top: "c" convolution_param { num_output: 12 kernel_size: 3 pad: 1 } }
    layer { name: "lp" type: "Permute" bottom: "l" top: "lp" permute_param { order: 0 order: 2 order: 3 order: 1 } }
    layer { name: "lf" type: "Flatten" bottom: "lp" top: "lf" }
    layer { name: "cp" type: "Permute" bottom: "c" top: "cp" permute_param { order: 0 order: 2 order: 3 order: 1 } }
    layer { name: "cf" type: "Flatten" bottom: "cp" top: "cf" }
    layer { name: "priors" type: "PriorBox" bottom: "f" bottom: "x" top: "priors" prior_box_param { min_size: 20 max_size: 40 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "cr" type: "Reshape" bottom: "cf" top: "cr" reshape_param { shape { dim: 0 dim: -1 dim: 3 } } }
    layer { name: "cs" type: "Softmax" bottom: "cr" top: "cs" softmax_param { axis: 2 } }
    layer { name: "conf" type: "Flatten" bottom: "cs" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "lf" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 3 share_location: true background_label_id: 0 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 } }
  options: {input_shape: 'x:-1,3,64,64'}
  weights:
    f: [[[8, 3, 3, 3], -0.287025, 0.287025, 99329], [[8], -0.3, 0.3, 75383]]
    l: [[[16, 8, 3, 3], -0.200618, 0.200618, 98199], [[16], -0.3, 0.3, 1473]]
    c: [[[12, 8, 3, 3], -0.200618, 0.200618, 79274], [[12], -0.3, 0.3, 12732]]
  runs:
    - inputs: {x: [[1, 3, 64, 64], -2, 2, 923]}
      outputs: {y: [1, 1, 40, 7]}
    - inputs: {x: [[3, 3, 64, 64], -2, 2, 924]}
      outputs: {y: [1, 1, 120, 7]}
  rows: true

dynamic-ssd-size:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 3 dim: 64 dim: 64 } } }
    layer { name: "f" type: "Convolution" bottom: "x" top: "f" convolution_param { num_output: 8 kernel_size: 3 stride: 8 } }
    layer { name: "l" type: "Convolution" bottom: "f" top: "l" convolution_param { num_output: 16 kernel_size: 3 pad: 1 } }
    layer { name: "c" type: "Convolution" bottom: "f" top: "c" convolution_param { num_output: 12 kernel_size: 3 pad: 1 } }
    layer { name: "lp" type: "Permute" bottom: "l" top: "lp" permute_param { order: 0 order: 2 order: 3 order: 1 } }
    layer { name: "lf" type: "Flatten" bottom: "lp" top: "lf" }
    layer { name: "cp" type: "Permute" bottom: "c" top: "cp" permute_param { order: 0 order: 2 order: 3 order: 1 } }
    layer { name: "cf" type: "Flatten" bottom: "cp" top: "cf" }
    layer { name: "priors" type: "PriorBox" bottom: "f" bottom: "x" top: "priors" prior_box_param { min_size: 20 max_size: 40 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "cr" type: "Reshape" bottom: "cf" top: "cr" reshape_param { shape { dim: 0 dim: -1 dim: 3 } } }
    layer { name: "cs" type: "Softmax" bottom: "cr" top: "cs" softmax_param { axis: 2 } }
    layer { name: "conf" type: "Flatten" bottom: "cs" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "lf" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 3 share_location: true background_label_id: 0 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 } }
  options: {input_shape: 'x:1,3,H,W'}
  weights:
    f: [[[8, 3, 3, 3], -0.287025, 0.287025, 99329], [[8], -0.3, 0.3, 75383]]
    l: [[[16, 8, 3, 3], -0.200618, 0.200618, 98199], [[16], -0.3, 0.3, 1473]]
    c: [[[12, 8, 3, 3], -0.200618, 0.200618, 79274], [[12], -0.3, 0.3, 12732]]
  runs:
    - inputs: {x: [[1, 3, 64, 64], -2, 2, 923]}
      outputs: {y: [1, 1, 40, 7]}
    - inputs: {x: [[1, 3, 75, 100], -2, 2, 924]}
      outputs: {y: [1, 1, 40, 7]}
  rows: true

batch-classifier:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "c" type: "Convolution" bottom: "x" top: "c" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "c_bn" type: "BatchNorm" bottom: "c" top: "c" }
    layer { name: "c_scale" type: "Scale" bottom: "c" top: "c" scale_param { bias_term: true } }
    layer { name: "p" type: "Pooling" bottom: "c" top: "p" pooling_param { pool: MAX kernel_size: 3 stride: 2 } }
    layer { name: "f" type: "InnerProduct" bottom: "p" top: "f" inner_product_param { num_output: 5  } }
    layer { name: "y" type: "Softmax" bottom: "f" top: "y" }
  options: {input_shape: 'x:-1,6,9,11'}
  weights:
    c: [[[4, 6, 3, 3], -0.20549, 0.20549, 79274], [[4], -0.3, 0.3, 12732]]
    c_bn: [[[4], -275.797, 275.797, 14350], [[4], 507.103, 1183.24, 69560], [[1], 999.982, 999.982, 4290]]
    c_scale: [[[4], 0.6, 1.4, 18443], [[4], -0.3, 0.3, 39869]]
    f: [[[5, 80], -0.122343, 0.122343, 99329], [[5], -0.3, 0.3, 75383]]
  runs:
    - inputs: {x: [[1, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [1, 5]}
    - inputs: {x: [[5, 6, 9, 11], -2, 2, 924]}
      outputs: {y: [5, 5]}

batch-reshape-axis:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reshape" bottom: "x" top: "y" reshape_param { shape { dim: 2 dim: -1 } axis: 1 num_axes: 1 } }
  options: {input_shape: 'x:-1,6,9,11'}
  runs:
    - inputs: {x: [[1, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [1, 2, 3, 9, 11]}
    - inputs: {x: [[5, 6, 9, 11], -2, 2, 924]}
      outputs: {y: [5, 2, 3, 9, 11]}

batch-squeeze-excite:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "g" type: "Pooling" bottom: "x" top: "g" pooling_param { pool: AVE global_pooling: true } }
    layer { name: "f" type: "InnerProduct" bottom: "g" top: "f" inner_product_param { num_output: 6  } }
    layer { name: "f_sigmoid" type: "Sigmoid" bottom: "f" top: "f" }
    layer { name: "y" type: "Scale" bottom: "x" bottom: "f" top: "y" scale_param { axis: 0 } }
  options: {input_shape: 'x:-1,6,9,11'}
  weights:
    f: [[[6, 6], -3.78144, 3.78144, 99329], [[6], -0.3, 0.3, 75383]]
  runs:
    - inputs: {x: [[1, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [1, 6, 9, 11]}
    - inputs: {x: [[5, 6, 9, 11], -2, 2, 924]}
      outputs: {y: [5, 6, 9, 11]}

other-static-size:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "c" type: "Convolution" bottom: "x" top: "c" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "y" type: "Pooling" bottom: "c" top: "y" pooling_param { pool: MAX kernel_size: 3 stride: 2 } }
  options: {input_shape: 'x:3,6,20,15'}
  weights:
    c: [[[4, 6, 3, 3], -0.204051, 0.204051, 79274], [[4], -0.3, 0.3, 12732]]
  runs:
    - inputs: {x: [[3, 6, 20, 15], -2, 2, 923]}
      outputs: {y: [3, 4, 10, 7]}

size-fcn-crop:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "c" type: "Convolution" bottom: "x" top: "c" convolution_param { num_output: 4 kernel_size: 3 pad: 4 } }
    layer { name: "p" type: "Pooling" bottom: "c" top: "p" pooling_param { pool: MAX kernel_size: 2 stride: 2 } }
    layer { name: "u" type: "Deconvolution" bottom: "p" top: "u" convolution_param { num_output: 4 kernel_size: 4 stride: 2 } }
    layer { name: "y" type: "Crop" bottom: "u" bottom: "x" top: "y" crop_param { axis: 2 offset: 3 } }
  options: {input_shape: 'x:N,6,H,W'}
  weights:
    c: [[[4, 6, 3, 3], -0.205392, 0.205392, 79274], [[4], -0.3, 0.3, 12732]]
    u: [[[4, 4, 4, 4], -0.49333, 0.49333, 97480], [[4], -0.3, 0.3, 21022]]
  runs:
    - inputs: {x: [[1, 6, 16, 16], -2, 2, 923]}
      outputs: {y: [1, 4, 16, 16]}
    - inputs: {x: [[3, 6, 17, 22], -2, 2, 924]}
      outputs: {y: [3, 4, 17, 22]}
    - inputs: {x: [[2, 6, 23, 19], -2, 2, 925]}
      outputs: {y: [2, 4, 23, 19]}

size-flatten-range:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Flatten" bottom: "x" top: "y" flatten_param { axis: 1 end_axis: 2 } }
  options: {input_shape: 'x:N,6,H,W'}
  runs:
    - inputs: {x: [[1, 6, 16, 16], -2, 2, 923]}
      outputs: {y: [1, 96, 16]}
    - inputs: {x: [[3, 6, 17, 22], -2, 2, 924]}
      outputs: {y: [3, 102, 22]}
    - inputs: {x: [[2, 6, 23, 19], -2, 2, 925]}
      outputs: {y: [2, 138, 19]}

size-global-pool:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "c" type: "Convolution" bottom: "x" top: "c" convolution_param { num_output: 4 kernel_size: 3 pad: 1 } }
    layer { name: "g" type: "Pooling" bottom: "c" top: "g" pooling_param { pool: AVE global_pooling: true } }
    layer { name: "y" type: "InnerProduct" bottom: "g" top: "y" inner_product_param { num_output: 5  } }
  options: {input_shape: 'x:N,6,H,W'}
  weights:
    c: [[[4, 6, 3, 3], -0.205392, 0.205392, 79274], [[4], -0.3, 0.3, 12732]]
    y: [[[5, 4], -4.77936, 4.77936, 300], [[5], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[1, 6, 16, 16], -2, 2, 923]}
      outputs: {y: [1, 5]}
    - inputs: {x: [[3, 6, 17, 22], -2, 2, 924]}
      outputs: {y: [3, 5]}
    - inputs: {x: [[2, 6, 23, 19], -2, 2, 925]}
      outputs: {y: [2, 5]}

size-lrn-mvn:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "n" type: "LRN" bottom: "x" top: "n" lrn_param { local_size: 3 alpha: 1 norm_region: WITHIN_CHANNEL } }
    layer { name: "y" type: "MVN" bottom: "n" top: "y" }
  options: {input_shape: 'x:N,6,H,W'}
  runs:
    - inputs: {x: [[1, 6, 16, 16], -2, 2, 923]}
      outputs: {y: [1, 6, 16, 16]}
    - inputs: {x: [[3, 6, 17, 22], -2, 2, 924]}
      outputs: {y: [3, 6, 17, 22]}
    - inputs: {x: [[2, 6, 23, 19], -2, 2, 925]}
      outputs: {y: [2, 6, 23, 19]}

size-pool-ave-ceil:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 3 stride: 2 } }
  options: {input_shape: 'x:N,6,H,W'}
  runs:
    - inputs: {x: [[1, 6, 16, 16], -2, 2, 923]}
      outputs: {y: [1, 6, 8, 8]}
    - inputs: {x: [[3, 6, 17, 22], -2, 2, 924]}
      outputs: {y: [3, 6, 8, 11]}
    - inputs: {x: [[2, 6, 23, 19], -2, 2, 925]}
      outputs: {y: [2, 6, 11, 9]}

size-pool-ave-pad-ceil:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 3 stride: 2 pad: 1 } }
  options: {input_shape: 'x:N,6,H,W'}
  runs:
    - inputs: {x: [[1, 6, 16, 16], -2, 2, 923]}
      outputs: {y: [1, 6, 9, 9]}
    - inputs: {x: [[3, 6, 17, 22], -2, 2, 924]}
      outputs: {y: [3, 6, 9, 12]}
    - inputs: {x: [[2, 6, 23, 19], -2, 2, 925]}
      outputs: {y: [2, 6, 12, 10]}

size-pool-max-ceil:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 3 stride: 2 } }
  options: {input_shape: 'x:N,6,H,W'}
  runs:
    - inputs: {x: [[1, 6, 16, 16], -2, 2, 923]}
      outputs: {y: [1, 6, 8, 8]}
    - inputs: {x: [[3, 6, 17, 22], -2, 2, 924]}
      outputs: {y: [3, 6, 8, 11]}
    - inputs: {x: [[2, 6, 23, 19], -2, 2, 925]}
      outputs: {y: [2, 6, 11, 9]}

size-pool-max-clip:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 2 stride: 2 pad: 1 } }
  options: {input_shape: 'x:N,6,H,W'}
  runs:
    - inputs: {x: [[1, 6, 16, 16], -2, 2, 923]}
      outputs: {y: [1, 6, 9, 9]}
    - inputs: {x: [[3, 6, 17, 22], -2, 2, 924]}
      outputs: {y: [3, 6, 9, 12]}
    - inputs: {x: [[2, 6, 23, 19], -2, 2, 925]}
      outputs: {y: [2, 6, 12, 10]}

size-reshape-softmax:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "r" type: "Reshape" bottom: "x" top: "r" reshape_param { shape { dim: 0 dim: 2 dim: -1 dim: 0 } } }
    layer { name: "s" type: "Softmax" bottom: "r" top: "s" }
    layer { name: "y" type: "Reshape" bottom: "s" top: "y" reshape_param { shape { dim: 0 dim: 6 dim: -1 dim: 0 } } }
  options: {input_shape: 'x:N,6,H,W'}
  runs:
    - inputs: {x: [[1, 6, 16, 16], -2, 2, 923]}
      outputs: {y: [1, 6, 16, 16]}
    - inputs: {x: [[3, 6, 17, 22], -2, 2, 924]}
      outputs: {y: [3, 6, 17, 22]}
    - inputs: {x: [[2, 6, 23, 19], -2, 2, 925]}
      outputs: {y: [2, 6, 23, 19]}

size-spp:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 16 dim: 16 } } }
    layer { name: "y" type: "SPP" bottom: "x" top: "y" spp_param { pyramid_height: 3 pool: AVE } }
  options: {input_shape: "x:N,2,H,W"}
  runs:
    - inputs: {x: [[1, 2, 16, 16], -2, 2, 923]}
      outputs: {y: [1, 42]}
    - inputs: {x: [[2, 2, 13, 22], -2, 2, 924]}
      outputs: {y: [2, 42]}

size-slice-argmax:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 6 dim: 6 } } }
    layer { name: "s" type: "Slice" bottom: "x" top: "a" top: "b" slice_param { axis: 3 } }
    layer { name: "e" type: "Eltwise" bottom: "a" bottom: "b" top: "e" eltwise_param { coeff: 1 coeff: -1 } }
    layer { name: "y" type: "ArgMax" bottom: "e" top: "y" argmax_param { top_k: 2 } }
  options: {input_shape: "x:N,2,H,W"}
  runs:
    - inputs: {x: [[1, 2, 6, 6], -2, 2, 923]}
      outputs: {y: [1, 1, 2, 1]}
    - inputs: {x: [[3, 2, 5, 8], -2, 2, 924]}
      outputs: {y: [3, 1, 2, 1]}
