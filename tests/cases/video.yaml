video-convolution:
  oracle: BVLC Caffe 1.0's Convolution with the same window, since the fork's code needs cuDNN
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 4 dim: 4 dim: 7 dim: 6 } } }
    layer { name: "y" type: "NdConvolution" bottom: "x" top: "y" convolution_param { num_output: 4 group: 2 kernel_shape { dim: 3 dim: 2 dim: 3 } stride_shape { dim: 1 dim: 2 dim: 3 } pad_shape { dim: 1 dim: 0 dim: 2 } } }
  options: {input_shape: 'x:N,4,T,H,W'}
  weights:
    y: [[[4, 2, 3, 2, 3], -1, 1, 118], [[4], -2, 2, 119]]
  runs:
    - inputs: {x: [[1, 4, 4, 7, 6], -2, 2, 116]}
      outputs: {y: [1, 4, 4, 3, 3]}
    - inputs: {x: [[2, 4, 3, 5, 9], -2, 2, 117]}
      outputs: {y: [2, 4, 3, 2, 4]}

video-convolution-of-pictures:
  oracle: BVLC Caffe 1.0's Convolution with the same window, since the fork's code needs cuDNN
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 2 dim: 4 dim: 6 } } }
    layer { name: "y" type: "NdConvolution" bottom: "x" top: "y" convolution_param { num_output: 3 group: 1 kernel_shape { dim: 2 dim: 3 } } }
  weights:
    y: [[[3, 2, 2, 3], -1, 1, 121], [[3], -2, 2, 122]]
  runs:
    - inputs: {x: [[2, 2, 4, 6], -2, 2, 120]}
      outputs: {y: [2, 3, 3, 4]}

video-pooling-rounds-up:
  oracle: a loop over the windows, with video-caffe's sizes, since its code needs cuDNN
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 2 dim: 7 dim: 7 } } }
    layer { name: "y" type: "NdPooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_shape { dim: 2 dim: 2 dim: 2 } stride_shape { dim: 2 dim: 2 dim: 2 } } }
  options: {input_shape: 'x:N,2,2,7,7'}
  runs:
    - inputs: {x: [[1, 2, 2, 7, 7], -2, 2, 123]}
      outputs: {y: [1, 2, 1, 4, 4]}
    - inputs: {x: [[3, 2, 2, 7, 7], -2, 2, 124]}
      outputs: {y: [3, 2, 1, 4, 4]}

video-pooling-drops-a-window-in-the-padding:
  oracle: a loop over the windows, with video-caffe's sizes, since its code needs cuDNN
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 3 dim: 5 dim: 6 } } }
    layer { name: "y" type: "NdPooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_shape { dim: 1 dim: 2 dim: 3 } stride_shape { dim: 1 dim: 2 dim: 2 } pad_shape { dim: 0 dim: 1 dim: 1 } } }
  runs:
    - inputs: {x: [[1, 2, 3, 5, 6], -3, -1, 125]}
      outputs: {y: [1, 2, 3, 3, 4]}

video-pooling-averages-the-padding:
  oracle: a loop over the windows, with video-caffe's sizes, since its code needs cuDNN
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 2 dim: 3 dim: 4 dim: 5 } } }
    layer { name: "y" type: "NdPooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_shape { dim: 3 dim: 2 dim: 3 } pad_shape { dim: 1 dim: 0 dim: 1 } } }
  runs:
    - inputs: {x: [[2, 2, 3, 4, 5], -2, 2, 126]}
      outputs: {y: [2, 2, 3, 3, 5]}
