box-group-output:
  oracle: zhaoweicai/cascade-rcnn@2252f46158ea, src/caffe/layers/box_group_output_layer.cpp, src/caffe/util/bbox_util.cpp
  unbounded: true
  net: |
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 6 dim: 2 dim: 5 dim: 7 } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 6 dim: 4 dim: 5 dim: 7 } } }
    layer { name: "prob" type: "Softmax" bottom: "logits" top: "prob" }
    layer { name: "rois" type: "BoxGroupOutput" bottom: "prob" bottom: "deltas" top: "rois" top: "scored" box_group_output_param { fg_thr: 0.1 iou_thr: 0.7 nms_type: "IOU" box_group_param { field_w: 44 field_w: 22 field_w: 32 field_h: 22 field_h: 44 field_h: 32 stride: 16 } field_whr: 8 field_xyr: 1 max_nms_num: 60 max_post_nms_num: 22 min_size: 5 } }
  runs:
    - inputs: {logits: [[6, 2, 5, 7], -2, 2, 191], deltas: [[6, 4, 5, 7], -1.2, 1.2, 197]}
      outputs: {rois: [44, 5, 1, 1], scored: [44, 6, 1, 1]}
  rows: true

box-group-output-iomu:
  oracle: zhaoweicai/cascade-rcnn@2252f46158ea, src/caffe/layers/box_group_output_layer.cpp, src/caffe/util/bbox_util.cpp
  unbounded: true
  net: |
    layer { name: "prob" type: "Input" top: "prob" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 2 dim: 4 dim: 5 dim: 7 } } }
    layer { name: "rois" type: "BoxGroupOutput" bottom: "prob" bottom: "deltas" top: "rois" top: "scored" box_group_output_param { fg_thr: 0.3 nms_type: "IOMU" box_group_param { field_w: 40 field_w: 24 field_h: 24 field_h: 40 stride: 16 } } bbox_reg_param { bbox_mean: 0.05 bbox_mean: -0.05 bbox_mean: 0.1 bbox_mean: -0.1 bbox_std: 0.1 bbox_std: 0.15 bbox_std: 0.2 bbox_std: 0.25 } }
  runs:
    - inputs: {prob: [[2, 3, 5, 7], 0, 1, 354], deltas: [[2, 4, 5, 7], -2, 2, 197]}
      outputs: {rois: [14, 5, 1, 1], scored: [14, 6, 1, 1]}
  rows: true

box-output:
  oracle: zhaoweicai/mscnn@534bcac5710a, src/caffe/layers/box_output_layer.cpp
  unbounded: true
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: 2 dim: 7 dim: 6 dim: 8 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 7 dim: 3 dim: 4 } } }
    layer { name: "rois" type: "BoxOutput" bottom: "a" bottom: "b" top: "rois" top: "scored" box_output_param { fg_thr: -0.5 iou_thr: 0.65 nms_type: "IOU" field_whr: 2 field_xyr: 2 max_nms_num: 24 field_w: 20 field_w: 30 field_h: 28 field_h: 42 downsample_rate: 8 downsample_rate: 16 } }
  runs:
    - inputs: {a: [[2, 7, 6, 8], -1, 1, 907], b: [[2, 7, 3, 4], -1, 1, 681]}
      outputs: {rois: [37, 5, 1, 1], scored: [37, 6, 1, 1]}
  rows: true

box-output-defaults:
  oracle: zhaoweicai/mscnn@534bcac5710a, src/caffe/layers/box_output_layer.cpp
  unbounded: true
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: 1 dim: 6 dim: 5 dim: 7 } } }
    layer { name: "rois" type: "BoxOutput" bottom: "a" top: "rois" box_output_param { field_w: 30 field_h: 24 downsample_rate: 16 } }
  runs:
    - inputs: {a: [[1, 6, 5, 7], -1, 1, 907]}
      outputs: {rois: [6, 5, 1, 1]}
    - inputs: {a: [[1, 6, 5, 7], -9, -8, 908]}
      outputs: {rois: [1, 5, 1, 1]}
  rows: true

decode-bbox:
  oracle: zhaoweicai/cascade-rcnn@2252f46158ea, src/caffe/layers/decode_bbox_layer.cpp, src/caffe/util/bbox_util.cpp
  net: |
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 5 dim: 8 } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: 5 dim: 5 dim: 1 dim: 1 } } }
    layer { name: "y" type: "DecodeBBox" bottom: "deltas" bottom: "rois" top: "y" bbox_reg_param { bbox_mean: 0 bbox_mean: 0 bbox_mean: 0 bbox_mean: 0 bbox_std: 0.1 bbox_std: 0.1 bbox_std: 0.2 bbox_std: 0.2 } }
    layer { name: "with_means" type: "DecodeBBox" bottom: "deltas" bottom: "rois" top: "with_means" bbox_reg_param { bbox_mean: 0.05 bbox_mean: -0.05 bbox_mean: 0.1 bbox_mean: -0.1 bbox_std: 0.1 bbox_std: 0.15 bbox_std: 0.2 bbox_std: 0.25 } }
  runs:
    - inputs: {deltas: [[5, 8], -2, 2, 197], rois: {shape: [5, 5, 1, 1], values: [0, 16, 8, 150, 120, 1, 0, 0, 175, 143, 0, 40.5, 24, 44, 31, 1, 100, 90, 260, 200, 1, 50, 40, 110, 100]}}
      outputs: {with_means: [5, 5, 1, 1], y: [5, 5, 1, 1]}

fpn-rois-by-level:
  oracle: BVLC Caffe 1.0 on Python 2.7 and NumPy 1.16, with the layer's own code (unsky/FPN at a096edb449, lib/rpn/as_rois.py)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1000 dim: 5 } } }
    layer { name: "y" type: "Python" bottom: "x" top: "y" top: "y2" top: "y3" top: "y4" top: "y5" python_param { module: "rpn.as_rois" layer: "As_roisLayer" } }
  runs:
    - inputs: {x: [[1000, 5], 0, 1000, 923]}
      outputs: {y: [4000, 5], y2: [1000, 5], y3: [1000, 5], y4: [1000, 5], y5: [1000, 5]}

predict-box:
  oracle: happynear/caffe-windows@967eedf25009, src/caffe/layers/predict_box_layer.cpp
  unbounded: true
  net: |
    layer { name: "prob" type: "Input" top: "prob" input_param { shape { dim: 1 dim: 2 dim: 5 dim: 7 } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 1 dim: 4 dim: 5 dim: 7 } } }
    layer { name: "map" type: "PredictBox" bottom: "prob" bottom: "deltas" top: "map" top: "boxes" predict_box_param { positive_thresh: 0.6 stride: 2 receptive_field: 12 bbreg_exp: false } }
  runs:
    - inputs: {prob: [[1, 2, 5, 7], 0, 1, 354], deltas: [[1, 4, 5, 7], -0.3, 0.3, 197]}
      outputs: {boxes: [1, 13, 5], map: [1, 5, 5, 7]}

proposal-ctpn:
  oracle: BVLC Caffe 1.0 on Python 2.7 and NumPy 1.16, with the layer's own code (tianzhi0549/CTPN at f77ec9e7c4, src/layers/text_proposal_layer.py)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 20 dim: 5 dim: 6 } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 1 dim: 20 dim: 5 dim: 6 } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: 1 dim: 3 } } }
    layer { name: "y" type: "Python" bottom: "x" bottom: "deltas" bottom: "im_info" top: "y" top: "scores" python_param { module: "layers.text_proposal_layer" layer: "ProposalLayer" param_str: "'feat_stride': 16" } }
  runs:
    - inputs: {x: [[1, 20, 5, 6], 0, 1, 923], deltas: [[1, 20, 5, 6], -0.5, 0.5, 197], im_info: {shape: [1, 3], values: [75, 90, 1.5]}}
      outputs: {scores: [300, 1], y: [300, 4]}

proposal-fpn:
  oracle: BVLC Caffe 1.0 on Python 2.7 and NumPy 1.16, with the layer's own code (unsky/FPN at a096edb449, lib/rpn/proposal_layer.py)
  net: |
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: 1 dim: 3 } } }
    layer { name: "deltas4" type: "Input" top: "deltas4" input_param { shape { dim: 1 dim: 24 dim: 96 dim: 112 } } }
    layer { name: "deltas8" type: "Input" top: "deltas8" input_param { shape { dim: 1 dim: 24 dim: 48 dim: 56 } } }
    layer { name: "deltas16" type: "Input" top: "deltas16" input_param { shape { dim: 1 dim: 24 dim: 24 dim: 28 } } }
    layer { name: "deltas32" type: "Input" top: "deltas32" input_param { shape { dim: 1 dim: 24 dim: 12 dim: 14 } } }
    layer { name: "deltas64" type: "Input" top: "deltas64" input_param { shape { dim: 1 dim: 24 dim: 6 dim: 7 } } }
    layer { name: "scores4" type: "Input" top: "scores4" input_param { shape { dim: 1 dim: 12 dim: 96 dim: 112 } } }
    layer { name: "scores8" type: "Input" top: "scores8" input_param { shape { dim: 1 dim: 12 dim: 48 dim: 56 } } }
    layer { name: "scores16" type: "Input" top: "scores16" input_param { shape { dim: 1 dim: 12 dim: 24 dim: 28 } } }
    layer { name: "scores32" type: "Input" top: "scores32" input_param { shape { dim: 1 dim: 12 dim: 12 dim: 14 } } }
    layer { name: "scores64" type: "Input" top: "scores64" input_param { shape { dim: 1 dim: 12 dim: 6 dim: 7 } } }
    layer { name: "y" type: "Python" bottom: "im_info" bottom: "deltas4" bottom: "deltas8" bottom: "deltas16" bottom: "deltas32" bottom: "deltas64" bottom: "scores4" bottom: "scores8" bottom: "scores16" bottom: "scores32" bottom: "scores64" top: "y" python_param { module: "rpn.proposal_layer" layer: "ProposalLayer" param_str: "'feat_stride': 4,8,16,32,64" } }
  runs:
    - inputs: {im_info: {shape: [1, 3], values: [330, 410, 1.5]}, deltas4: [[1, 24, 96, 112], -0.5, 0.5, 737], deltas8: [[1, 24, 48, 56], -0.5, 0.5, 130], deltas16: [[1, 24, 24, 28], -0.5, 0.5, 928], deltas32: [[1, 24, 12, 14], -0.5, 0.5, 355], deltas64: [[1, 24, 6, 7], -0.5, 0.5, 515], scores4: [[1, 12, 96, 112], 0, 1, 292], scores8: [[1, 12, 48, 56], 0, 1, 823], scores16: [[1, 12, 24, 28], 0, 1, 97], scores32: [[1, 12, 12, 14], 0, 1, 330], scores64: [[1, 12, 6, 7], 0, 1, 482]}
      outputs: {y: [1000, 5]}
  rows: true

proposal-mnc:
  oracle: BVLC Caffe 1.0 on Python 2.7 and NumPy 1.16, with the layer's own code (daijifeng001/MNC at e6be483b89, lib/pylayer/proposal_layer.py)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 18 dim: 12 dim: 16 } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 1 dim: 36 dim: 12 dim: 16 } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: 1 dim: 3 } } }
    layer { name: "y" type: "Python" bottom: "x" bottom: "deltas" bottom: "im_info" top: "y" python_param { module: "pylayer.proposal_layer" layer: "ProposalLayer" param_str: "{'feat_stride': 16, 'gradient_scale': 1}" } }
  runs:
    - inputs: {x: [[1, 18, 12, 16], 0, 1, 923], deltas: [[1, 36, 12, 16], -0.5, 0.5, 197], im_info: {shape: [1, 3], values: [192, 256, 1.5]}}
      outputs: {y: [236, 5]}
  rows: true

proposal-mnc-scales-ignored:
  oracle: BVLC Caffe 1.0 on Python 2.7 and NumPy 1.16, with the layer's own code (daijifeng001/MNC at e6be483b89, lib/pylayer/proposal_layer.py)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 18 dim: 20 dim: 24 } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 1 dim: 36 dim: 20 dim: 24 } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: 1 dim: 3 } } }
    layer { name: "y" type: "Python" bottom: "x" bottom: "deltas" bottom: "im_info" top: "y" python_param { module: "pylayer.proposal_layer" layer: "ProposalLayer" param_str: "{'feat_stride': 16, 'scales': [2,4,6], 'use_clip': 1, 'clip_base': 512}" } }
  runs:
    - inputs: {x: [[1, 18, 20, 24], 0, 1, 923], deltas: [[1, 36, 20, 24], -0.5, 0.5, 197], im_info: {shape: [1, 3], values: [320, 384, 1]}}
      outputs: {y: [300, 5]}
  rows: true

proposal-ssh:
  oracle: BVLC Caffe 1.0 on Python 2.7 and NumPy 1.16, with the layer's own code (mahyarnajibi/SSH at 9389c2be3f, SSH/layers/proposal_layer.py)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 4 dim: 24 dim: 32 } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 1 dim: 8 dim: 24 dim: 32 } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: 1 dim: 3 } } }
    layer { name: "y" type: "Python" bottom: "x" bottom: "deltas" bottom: "im_info" top: "y" top: "scores" python_param { module: "SSH.layers.proposal_layer" layer: "ProposalLayer" param_str: "{'feat_stride': 8,'scales': [1,2], 'ratios':[1,]}" } }
  runs:
    - inputs: {x: [[1, 4, 24, 32], 0, 1, 923], deltas: [[1, 8, 24, 32], -0.5, 0.5, 197], im_info: {shape: [1, 3], values: [190, 250, 1.5]}}
      outputs: {scores: [1000, 1], y: [1000, 5]}

proposal-ssh-few:
  oracle: BVLC Caffe 1.0 on Python 2.7 and NumPy 1.16, with the layer's own code (mahyarnajibi/SSH at 9389c2be3f, SSH/layers/proposal_layer.py)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 4 dim: 12 dim: 16 } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: 1 dim: 8 dim: 12 dim: 16 } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: 1 dim: 3 } } }
    layer { name: "y" type: "Python" bottom: "x" bottom: "deltas" bottom: "im_info" top: "y" top: "scores" python_param { module: "SSH.layers.proposal_layer" layer: "ProposalLayer" param_str: "{'feat_stride': 32,'scales': [16,32], 'ratios':[1,]}" } }
  runs:
    - inputs: {x: [[1, 4, 12, 16], 0, 1, 923], deltas: [[1, 8, 12, 16], -0.5, 0.5, 197], im_info: {shape: [1, 3], values: [384, 512, 1.5]}}
      outputs: {scores: [384, 1], y: [384, 5]}

roi-alignment:
  oracle: nqanh/affordance-net@8db1b3fcf5a7, caffe-affordance-net/src/caffe/layers/roi_alignment_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 9 dim: 11 } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: 5 dim: 5 } } }
    layer { name: "y" type: "ROIAlignment" bottom: "x" bottom: "rois" top: "y" roi_alignment_param { pooled_w: 5 pooled_h: 3 spatial_scale: 0.0625 } }
  runs:
    - inputs: {x: [[2, 3, 9, 11], -2, 2, 923], rois: {shape: [5, 5], values: [0, 16, 8, 150, 120, 1, 0, 0, 175, 143, 0, 40.5, 24, 44, 31, 1, 100, 90, 260, 200, 1, 50, 40, 110, 100]}}
      outputs: {y: [5, 3, 3, 5]}

roi-pooling-pad-ratio:
  oracle: zhaoweicai/mscnn@534bcac5710a, src/caffe/layers/roi_pooling_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 9 dim: 11 } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: 5 dim: 5 dim: 1 dim: 1 } } }
    layer { name: "context" type: "ROIPooling" bottom: "x" bottom: "rois" top: "context" roi_pooling_param { pooled_w: 4 pooled_h: 3 spatial_scale: 0.0625 pad_ratio: 0.25 } }
    layer { name: "plain" type: "ROIPooling" bottom: "x" bottom: "rois" top: "plain" roi_pooling_param { pooled_w: 4 pooled_h: 3 spatial_scale: 0.0625 pad_ratio: 0 } }
  runs:
    - inputs: {x: [[2, 3, 9, 11], -2, 2, 923], rois: {shape: [5, 5, 1, 1], values: [0, 16, 8, 150, 120, 1, 0, 0, 175, 143, 0, 40.5, 24, 44, 31, 1, 100, 90, 260, 200, 1, 50, 40, 110, 100]}}
      outputs: {context: [5, 3, 3, 4], plain: [5, 3, 3, 4]}

roi-warping:
  oracle: daijifeng001/caffe-mnc@b7bdfee3730c, src/caffe/layers/roi_warping_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 9 dim: 11 } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: 5 dim: 5 } } }
    layer { name: "y" type: "ROIWarping" bottom: "x" bottom: "rois" top: "y" roi_warping_param { pooled_w: 5 pooled_h: 3 spatial_scale: 0.0625 } }
  runs:
    - inputs: {x: [[2, 3, 9, 11], -2, 2, 923], rois: {shape: [5, 5], values: [0, 16, 8, 150, 120, 1, 0, 0, 175, 143, 0, 40.5, 24, 44, 31, 1, 100, 90, 260, 200, 1, 50, 40, 110, 100]}}
      outputs: {y: [5, 3, 3, 5]}

scale-route:
  oracle: zhaoweicai/cascade-rcnn@2252f46158ea, src/caffe/layers/scale_route_layer.cpp, src/caffe/util/bbox_util.cpp
  unbounded: true
  net: |
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: 7 dim: 5 dim: 1 dim: 1 } } }
    layer { name: "p2" type: "ScaleRoute" bottom: "rois" top: "p2" scale_route_param { high_scale: 112 } }
    layer { name: "p3" type: "ScaleRoute" bottom: "rois" top: "p3" scale_route_param { low_scale: 112 high_scale: 224 } }
    layer { name: "p4" type: "ScaleRoute" bottom: "rois" top: "p4" scale_route_param { low_scale: 224 high_scale: 448 } }
    layer { name: "p5" type: "ScaleRoute" bottom: "rois" top: "p5" scale_route_param { low_scale: 448 } }
  runs:
    - inputs: {rois: {shape: [7, 5, 1, 1], values: [0, 10, 20, 80, 90, 0, 0, 0, 111, 111, 1, 5, 8, 305, 190, 0, 30, 10, 170, 200, 1, 0, 0, 110, 111, 1, 40, 40, 263, 263, 0, 7, 9, 30, 41]}}
      outputs: {p2: [3, 5, 1, 1], p3: [2, 5, 1, 1], p4: [2, 5, 1, 1], p5: [1, 5, 1, 1]}

scale-route-passengers:
  oracle: zhaoweicai/cascade-rcnn@2252f46158ea, src/caffe/layers/scale_route_layer.cpp, src/caffe/util/bbox_util.cpp
  unbounded: true
  net: |
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: 7 dim: 5 dim: 1 dim: 1 } } }
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 7 dim: 3 dim: 2 dim: 2 } } }
    layer { name: "kept" type: "ScaleRoute" bottom: "rois" bottom: "x" top: "kept" top: "y" scale_route_param { low_scale: 100 high_scale: 230 } }
    layer { name: "all" type: "ScaleRoute" bottom: "rois" top: "all" }
    layer { name: "nearest" type: "ScaleRoute" bottom: "rois" top: "nearest" scale_route_param { low_scale: 120 high_scale: 140 } }
  runs:
    - inputs: {rois: {shape: [7, 5, 1, 1], values: [0, 10, 20, 80, 90, 0, 0, 0, 111, 111, 1, 5, 8, 305, 190, 0, 30, 10, 170, 200, 1, 0, 0, 110, 111, 1, 40, 40, 263, 263, 0, 7, 9, 30, 41]}, x: [[7, 3, 2, 2], -2, 2, 923]}
      outputs: {all: [7, 5, 1, 1], kept: [4, 5, 1, 1], nearest: [1, 5, 1, 1], y: [4, 3, 2, 2]}

box-group-output-two-maps:
  oracle: worked out with plain loops from the formula
  unbounded: true
  net: |
    layer { name: "p" type: "Input" top: "p" input_param { shape { dim: [4, 2, 4, 6] } } }
    layer { name: "d" type: "Input" top: "d" input_param { shape { dim: [4, 4, 4, 6] } } }
    layer { name: "q" type: "Input" top: "q" input_param { shape { dim: [2, 2, 2, 3] } } }
    layer { name: "e" type: "Input" top: "e" input_param { shape { dim: [2, 4, 2, 3] } } }
    layer { name: "rois" type: "BoxGroupOutput" bottom: "p" bottom: "d" bottom: "q" bottom: "e" top: "rois" top: "scored" box_group_output_param { nms_type: "IOFU" min_size: 12 max_nms_num: 40 max_post_nms_num: 9 box_group_param { field_w: [20, 30] field_h: [30, 20] stride: 8 } box_group_param { field_w: 40 field_h: 40 stride: 16 } } }
  runs:
    - inputs: {p: [[4, 2, 4, 6], 0, 1, 457], d: [[4, 4, 4, 6], -1, 1, 436], q: [[2, 2, 2, 3], 0, 1, 503], e: [[2, 4, 2, 3], -1, 1, 794]}
      outputs: {rois: [12, 5, 1, 1], scored: [12, 6, 1, 1]}

box-group-output-nothing-found:
  oracle: worked out from the formula
  unbounded: true
  net: |
    layer { name: "p" type: "Input" top: "p" input_param { shape { dim: [2, 2, 3, 3] } } }
    layer { name: "d" type: "Input" top: "d" input_param { shape { dim: [2, 4, 3, 3] } } }
    layer { name: "rois" type: "BoxGroupOutput" bottom: "p" bottom: "d" top: "rois" top: "scored" box_group_output_param { fg_thr: 0.9 min_size: 1 box_group_param { field_w: 20 field_h: 30 stride: 8 } } }
  runs:
    - inputs: {p: [[2, 2, 3, 3], 0.2, 1, 457], d: [[2, 4, 3, 3], -1, 1, 436]}
      outputs: {rois: [1, 5, 1, 1], scored: [1, 6, 1, 1]}

box-output-iomu:
  oracle: worked out with plain loops from the formula
  unbounded: true
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 7, 5, 6] } } }
    layer { name: "rois" type: "BoxOutput" bottom: "x" top: "rois" top: "scored" box_output_param { nms_type: "IOMU" fg_thr: -0.3 iou_thr: 0.6 field_w: 24 field_h: 30 downsample_rate: 8 max_post_nms_num: 6 } bbox_reg_param { bbox_mean: [0, 0.1, 0, 0] bbox_std: [0.5, 0.5, 1, 1] } }
  runs:
    - inputs: {x: [[2, 7, 5, 6], -1, 1, 923]}
      outputs: {rois: [5, 5, 1, 1], scored: [5, 6, 1, 1]}
