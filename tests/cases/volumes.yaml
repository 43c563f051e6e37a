bn-p3d-five-axes:
  oracle: ZhaofanQiu/pseudo-3d-residual-networks@e91f95de5ae7, caffe_add_layers/src/bn_layer.cpp
  options: {set: [BN.dialect=pspnet]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 4 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "BN" bottom: "x" top: "y" bn_param { frozen: true } }
  weights: {y: [[[1, 4], 0.6, 1.4, 300], [[1, 4], -0.3, 0.3, 64986], [[1, 4], -0.3, 0.3, 28480], [[1, 4], 0.7683, 1.7927, 86870]]}
  runs:
    - inputs: {x: [[2, 4, 3, 5, 7], -2, 2, 923]}
      outputs: {y: [2, 4, 3, 5, 7]}

conv-lstm:
  oracle: agethen/ConvLSTM-for-Caffe@815162502fa3, src/caffe/layers/conv_lstm_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "cont" type: "Input" top: "cont" input_param { shape { dim: 3 dim: 2 } } }
    layer { name: "h0" type: "Input" top: "h0" input_param { shape { dim: 1 dim: 2 dim: 4 dim: 5 dim: 7 } } }
    layer { name: "c0" type: "Input" top: "c0" input_param { shape { dim: 1 dim: 2 dim: 4 dim: 5 dim: 7 } } }
    layer { name: "y" type: "ConvLSTM" bottom: "x" bottom: "cont" bottom: "h0" bottom: "c0" top: "y" top: "h" top: "c" recurrent_param { expose_hidden: true } lstm_debug_param { axis_hadamard: 3 num_axes_hadamard: 2 } lstm_conv_param { num_output: 4 kernel_size: 3 pad: 2 dilation: 2 } }
  weights: {y: [[[16, 3, 3, 3], -0.25, 0.25, 300], [[1], -0.25, 0.25, 64986], [[1], -0.25, 0.25, 28480], [[16, 4, 3, 3], -0.25, 0.25, 86870], [[16], -0.25, 0.25, 50293], [[5, 7], -0.25, 0.25, 27139], [[5, 7], -0.25, 0.25, 94841], [[5, 7], -0.25, 0.25, 69999], [[1], -0.25, 0.25, 25822], [[1], -0.25, 0.25, 70664]]}
  runs:
    - inputs: {x: [[3, 2, 3, 5, 7], -2, 2, 923], cont: {shape: [3, 2], values: [1, 0, 1, 1, 0, 1]}, h0: [[1, 2, 4, 5, 7], -1, 1, 100], c0: [[1, 2, 4, 5, 7], -1, 1, 55]}
      outputs: {c: [1, 2, 4, 5, 7], h: [1, 2, 4, 5, 7], y: [3, 2, 4, 5, 7]}

convolution3d:
  oracle: facebookarchive/C3D@71336a2202e7, C3D-v1.1/src/caffe/layers/convolution3d_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 4 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Convolution3D" bottom: "x" top: "y" convolution3d_param { num_output: 4 kernel_size: 3 kernel_depth: 3 pad: 1 temporal_pad: 1 stride: 1 temporal_stride: 1 bias_term: false } }
  weights: {y: [[[4, 3, 3, 3, 3], -0.17007, 0.17007, 300]]}
  runs:
    - inputs: {x: [[2, 3, 4, 5, 7], -2, 2, 923]}
      outputs: {y: [2, 4, 4, 5, 7]}

pool-3d:
  oracle: DlutMedimgGroup/MouseCTSegmentation@80ef45037f71, 3D-Caffe/src/caffe/layers/pooling_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 dim: 9 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 2 stride: 2 } }
    layer { name: "padded" type: "Pooling" bottom: "x" top: "padded" pooling_param { pool: AVE kernel_size: 3 stride: 2 pad: 1 } }
    layer { name: "ragged" type: "Pooling" bottom: "x" top: "ragged" pooling_param { pool: AVE kernel_size: 2 stride: 2 } }
  runs:
    - inputs: {x: [[2, 3, 5, 7, 9], -2, 2, 923]}
      outputs: {padded: [2, 3, 3, 4, 5], ragged: [2, 3, 3, 4, 5], y: [2, 3, 3, 4, 5]}

pool-3d-per-axis:
  oracle: DlutMedimgGroup/MouseCTSegmentation@80ef45037f71, 3D-Caffe/src/caffe/layers/pooling_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 5 dim: 4 dim: 7 dim: 6 } } }
    layer { name: "whole" type: "Pooling" bottom: "x" top: "whole" pooling_param { pool: AVE kernel_size: [4, 7, 6] stride: [1, 1, 1] } }
    layer { name: "max" type: "Pooling" bottom: "x" top: "max" pooling_param { kernel_size: [1, 3, 2] stride: [1, 2, 2] pad: [0, 1, 0] } }
    layer { name: "mean" type: "Pooling" bottom: "x" top: "mean" pooling_param { pool: AVE kernel_size: [2, 2, 3] stride: [1, 2, 2] pad: [0, 1, 1] } }
  runs:
    - inputs: {x: [[2, 5, 4, 7, 6], -2, 2, 923]}
      outputs: {max: [2, 5, 4, 4, 3], mean: [2, 5, 3, 4, 4], whole: [2, 5, 1, 1, 1]}

pooling-nd:
  oracle: DlutMedimgGroup/MouseCTSegmentation@80ef45037f71, 3D-Caffe/src/caffe/layers/pooling_nd_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 dim: 9 } } }
    layer { name: "y" type: "PoolingND" bottom: "x" top: "y" pooling_nd_param { pool: MAX kernel_size: 2 stride: 2 } }
    layer { name: "mean" type: "PoolingND" bottom: "x" top: "mean" pooling_nd_param { pool: AVE kernel_size: [2, 3, 3] stride: 2 pad: [0, 1, 1] } }
  runs:
    - inputs: {x: [[2, 3, 5, 7, 9], -2, 2, 923]}
      outputs: {mean: [2, 3, 3, 4, 5], y: [2, 3, 3, 4, 5]}

pooling3d-c3d:
  oracle: facebookarchive/C3D@71336a2202e7, C3D-v1.1/src/caffe/layers/pool3d_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 dim: 9 } } }
    layer { name: "y" type: "Pooling3D" bottom: "x" top: "y" pooling3d_param { pool: MAX kernel_size: 2 kernel_depth: 2 stride: 2 temporal_stride: 2 } }
    layer { name: "defaults" type: "Pooling3D" bottom: "x" top: "defaults" pooling3d_param { kernel_size: 4 kernel_depth: 3 } }
  runs:
    - inputs: {x: [[2, 3, 5, 7, 9], -2, 2, 923]}
      outputs: {defaults: [2, 3, 3, 4, 6], y: [2, 3, 3, 4, 5]}

pooling3d-c3d-mean:
  oracle: facebookarchive/C3D@71336a2202e7, C3D-v1.1/src/caffe/layers/pool3d_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 dim: 9 } } }
    layer { name: "y" type: "Pooling3D" bottom: "x" top: "y" pooling3d_param { kernel_size: 7 kernel_depth: 1 stride: 1 temporal_stride: 1 pool: AVE } }
    layer { name: "padded" type: "Pooling3D" bottom: "x" top: "padded" pooling3d_param { pool: AVE kernel_size: 2 kernel_depth: 2 stride: 2 temporal_stride: 2 pad: 1 } }
  runs:
    - inputs: {x: [[2, 3, 5, 7, 9], -2, 2, 923]}
      outputs: {padded: [2, 3, 3, 5, 6], y: [2, 3, 5, 1, 3]}

pooling3d-p3d:
  oracle: ZhaofanQiu/pseudo-3d-residual-networks@e91f95de5ae7, caffe_add_layers/src/pooling3d_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 dim: 9 } } }
    layer { name: "y" type: "Pooling3D" bottom: "x" top: "y" pooling3d_param { pool: MAX pad: 0 kernel_size: 3 stride: 2 pad_l: 0 kernel_l: 2 stride_l: 2 } }
    layer { name: "time" type: "Pooling3D" bottom: "x" top: "time" pooling3d_param { pool: MAX pad: 0 kernel_size: 1 stride: 1 pad_l: 0 kernel_l: 2 stride_l: 2 } }
  runs:
    - inputs: {x: [[2, 3, 5, 7, 9], -2, 2, 923]}
      outputs: {time: [2, 3, 3, 7, 9], y: [2, 3, 3, 3, 4]}
