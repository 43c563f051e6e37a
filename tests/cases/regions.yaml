proposal-cpp:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 18 dim: 12 dim: 16 } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: 1 dim: 4 } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 1 dim: 36 dim: 12 dim: 16 } } }
    layer { name: "y" type: "Proposal" bottom: "x" bottom: "deltas" bottom: "im_info" top: "y" proposal_param { feat_stride: 16 base_size: 16 min_size: 8 ratio: 0.5 ratio: 1 ratio: 2 scale: 2 scale: 4 scale: 8 pre_nms_topn: 500 post_nms_topn: 50 nms_thresh: 0.7 } }
  runs:
    - inputs: {x: [[1, 18, 12, 16], 0, 1, 923], im_info: {shape: [1, 4], values: [192, 256, 1, 1]}, deltas: [[1, 36, 12, 16], -0.5, 0.5, 197]}
      outputs: {y: [50, 5]}
  rows: true

proposal-python:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 18 dim: 12 dim: 16 } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: 1 dim: 3 } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 1 dim: 36 dim: 12 dim: 16 } } }
    layer { name: "y" type: "Python" bottom: "x" bottom: "deltas" bottom: "im_info" top: "y" python_param { module: 'rpn.proposal_layer' layer: 'ProposalLayer' param_str: "'feat_stride': 16" } }
  runs:
    - inputs: {x: [[1, 18, 12, 16], 0, 1, 923], im_info: {shape: [1, 3], values: [192, 256, 1.5]}, deltas: [[1, 36, 12, 16], -0.5, 0.5, 197]}
      outputs: {y: [236, 5]}
  rows: true

proposal-python-scales:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 18 dim: 12 dim: 16 } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: 1 dim: 3 } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 1 dim: 36 dim: 12 dim: 16 } } }
    layer { name: "y" type: "Python" bottom: "x" bottom: "deltas" bottom: "im_info" top: "y" python_param { module: 'rpn.proposal_layer' layer: 'ProposalLayer' param_str: "'feat_stride': 16 \n'scales': [2, 4, 8]" } }
  runs:
    - inputs: {x: [[1, 18, 12, 16], 0, 1, 923], im_info: {shape: [1, 3], values: [192, 256, 1]}, deltas: [[1, 36, 12, 16], -0.5, 0.5, 197]}
      outputs: {y: [300, 5]}
  rows: true

psroi-pooling:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 18 dim: 9 dim: 11 } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: 5 dim: 5 } } }
    layer { name: "y" type: "PSROIPooling" bottom: "x" bottom: "rois" top: "y" psroi_pooling_param { spatial_scale: 0.0625 output_dim: 2 group_size: 3 } }
  runs:
    - inputs: {x: [[2, 18, 9, 11], -2, 2, 923], rois: {shape: [5, 5], values: [0, 16, 8, 150, 120, 1, 0, 0, 175, 143, 1, 40.5, 24, 44, 31, 0, 100, 90, 260, 200, 0, 72, 56, 104, 88]}}
      outputs: {y: [5, 2, 3, 3]}

roi-align-adaptive:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: 4 dim: 5 } } }
    layer { name: "y" type: "ROIAlign" bottom: "x" bottom: "rois" top: "y" roi_align_param { pooled_h: 3 pooled_w: 4 spatial_scale: 0.0625 sampling_ratio: 0 } }
  runs:
    - inputs: {x: [[1, 6, 9, 11], -2, 2, 923], rois: {shape: [4, 5], values: [0, 16, 8, 150, 120, 0, 0, 0, 175, 143, 0, 40.5, 24, 44, 31, 0, 100, 90, 260, 200]}}
      outputs: {y: [4, 6, 3, 4]}

roi-align-cascade:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: 4 dim: 5 } } }
    layer { name: "y" type: "ROIAlign" bottom: "x" bottom: "rois" top: "y" roi_pooling_param { pooled_h: 3 pooled_w: 4 spatial_scale: 0.0625 pad_ratio: 0.25 } }
  runs:
    - inputs: {x: [[1, 6, 9, 11], -2, 2, 923], rois: {shape: [4, 5], values: [0, 16, 8, 150, 120, 0, 0, 0, 175, 143, 0, 40.5, 24, 44, 31, 0, 100, 90, 260, 200]}}
      outputs: {y: [4, 6, 4, 5]}

roi-align-sampled:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: 4 dim: 5 } } }
    layer { name: "y" type: "ROIAlign" bottom: "x" bottom: "rois" top: "y" roi_align_param { pooled_h: 3 pooled_w: 4 spatial_scale: 0.0625 sampling_ratio: 2 } }
  runs:
    - inputs: {x: [[1, 6, 9, 11], -2, 2, 923], rois: {shape: [4, 5], values: [0, 16, 8, 150, 120, 0, 0, 0, 175, 143, 0, 40.5, 24, 44, 31, 0, 100, 90, 260, 200]}}
      outputs: {y: [4, 6, 3, 4]}

roi-pooling:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: 5 dim: 5 } } }
    layer { name: "y" type: "ROIPooling" bottom: "x" bottom: "rois" top: "y" roi_pooling_param { pooled_h: 3 pooled_w: 4 spatial_scale: 0.0625 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], rois: {shape: [5, 5], values: [0, 16, 8, 150, 120, 1, 0, 0, 175, 143, 1, 40.5, 24, 44, 31, 0, 100, 90, 260, 200, 0, 72, 56, 104, 88]}}
      outputs: {y: [5, 6, 3, 4]}
