priors-clustered:
  oracle: training_toolbox_caffe's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 1 dim: 3 dim: 4 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 1 dim: 1 dim: 45 dim: 60 } } }
    layer { name: "y" type: "PriorBoxClustered" bottom: "x" bottom: "image" top: "y" prior_box_param { width: 9.4 width: 25.1 width: 70.5 height: 15 height: 39.6 height: 20.25 step: 16 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 } }
  runs:
    - inputs: {x: [[1, 1, 3, 4], -2, 2, 126], image: [[1, 1, 45, 60], -2, 2, 127]}
      outputs: {y: [1, 2, 144]}

priors-clustered-clipped:
  oracle: training_toolbox_caffe's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 4 dim: 3 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 1 dim: 8 dim: 8 } } }
    layer { name: "y" type: "PriorBoxClustered" bottom: "x" bottom: "image" top: "y" prior_box_param { width: 9.4 width: 25.1 width: 70.5 height: 15 height: 39.6 height: 20.25 clip: true flip: true offset: 0.25 img_h: 50 img_w: 80 } }
  runs:
    - inputs: {x: [[2, 1, 4, 3], -2, 2, 128], image: [[2, 1, 8, 8], -2, 2, 129]}
      outputs: {y: [1, 2, 144]}

priors-clustered-any-size:
  oracle: training_toolbox_caffe's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 1 dim: 2 dim: 3 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 1 dim: 1 dim: 30 dim: 50 } } }
    layer { name: "y" type: "PriorBoxClustered" bottom: "x" bottom: "image" top: "y" prior_box_param { width: 9.4 width: 25.1 width: 70.5 height: 15 height: 39.6 height: 20.25 variance: 0.3 } }
  options: {input_shape: 'x:N,1,h,w;image:N,1,H,W'}
  runs:
    - inputs: {x: [[1, 1, 2, 3], -2, 2, 130], image: [[1, 1, 30, 50], -2, 2, 131]}
      outputs: {y: [1, 2, 72]}
    - inputs: {x: [[2, 1, 5, 2], -2, 2, 132], image: [[2, 1, 70, 33], -2, 2, 133]}
      outputs: {y: [1, 2, 120]}
