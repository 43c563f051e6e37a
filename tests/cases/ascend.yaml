ascend-ssd-defaults:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: [1, 48] } } }
    layer { name: "conf" type: "Input" top: "conf" input_param { shape { dim: [1, 24] } } }
    layer { name: "priors" type: "Input" top: "priors" input_param { shape { dim: [1, 2, 48] } } }
    layer { name: "y" type: "SSDDetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "count" top: "y" ssddetectionoutput_param { } }
  runs:
    - inputs: {loc: [[1, 48], -1, 1, 1], conf: [[1, 24], 0, 1, 3], priors: {shape: [1, 2, 48], values: [0.34, 0.47, 0.57, 0.86, 0.38, 0.34, 0.63, 0.82, 0.24, 0.42, 0.6, 0.74, 0.25, 0.61, 0.53, 1.05, 0.67, 0.21, 1.01, 0.58, 0.53, 0.32, 0.74, 0.71, 0.35, 0.64, 0.74, 1.03, -0.04, -0.03, 0.44, 0.37, -0.08, 0.57, 0.22, 0.9, 0.52, 0.6, 0.93, 0.81, 0.68, 0.54, 1.08, 0.94, 0.27, 0.52, 0.53, 0.76, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2]}}
      outputs: {count: [1, 8], y: [1, 1024, 8]}

ascend-ssd-any-batch:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  options: {"input_shape": "loc:N,48;conf:N,48"}
  net: |
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: [1, 48] } } }
    layer { name: "conf" type: "Input" top: "conf" input_param { shape { dim: [1, 48] } } }
    layer { name: "priors" type: "Input" top: "priors" input_param { shape { dim: [1, 2, 48] } } }
    layer { name: "y" type: "SSDDetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "count" top: "y" ssddetectionoutput_param { num_classes: 4 code_type: 2 iou_threshold: 0.45 top_k: 8 keep_top_k: 11 confidence_threshold: 0.45 } }
  runs:
    - inputs: {loc: [[1, 48], -1, 1, 1], conf: [[1, 48], 0, 1, 3], priors: {shape: [1, 2, 48], values: [0.34, 0.47, 0.57, 0.86, 0.38, 0.34, 0.63, 0.82, 0.24, 0.42, 0.6, 0.74, 0.25, 0.61, 0.53, 1.05, 0.67, 0.21, 1.01, 0.58, 0.53, 0.32, 0.74, 0.71, 0.35, 0.64, 0.74, 1.03, -0.04, -0.03, 0.44, 0.37, -0.08, 0.57, 0.22, 0.9, 0.52, 0.6, 0.93, 0.81, 0.68, 0.54, 1.08, 0.94, 0.27, 0.52, 0.53, 0.76, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2]}}
      outputs: {count: [1, 8], y: [1, 128, 8]}
    - inputs: {loc: [[3, 48], -1, 1, 1], conf: [[3, 48], 0, 1, 5], priors: {shape: [1, 2, 48], values: [0.34, 0.47, 0.57, 0.86, 0.38, 0.34, 0.63, 0.82, 0.24, 0.42, 0.6, 0.74, 0.25, 0.61, 0.53, 1.05, 0.67, 0.21, 1.01, 0.58, 0.53, 0.32, 0.74, 0.71, 0.35, 0.64, 0.74, 1.03, -0.04, -0.03, 0.44, 0.37, -0.08, 0.57, 0.22, 0.9, 0.52, 0.6, 0.93, 0.81, 0.68, 0.54, 1.08, 0.94, 0.27, 0.52, 0.53, 0.76, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2]}}
      outputs: {count: [3, 8], y: [3, 128, 8]}

ascend-ssd-priors-for-each-image:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: [2, 48] } } }
    layer { name: "conf" type: "Input" top: "conf" input_param { shape { dim: [2, 36] } } }
    layer { name: "priors" type: "Input" top: "priors" input_param { shape { dim: [2, 2, 48] } } }
    layer { name: "y" type: "SSDDetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "count" top: "y" ssddetectionoutput_param { num_classes: 3 code_type: 3 background_label_id: -1 variance_encoded_in_target: true keep_top_k: 130 } }
  runs:
    - inputs: {loc: [[2, 48], -0.1, 0.1, 1], conf: [[2, 36], 0, 1, 4], priors: {shape: [2, 2, 48], values: [0.34, 0.47, 0.63, 0.78, 0.38, 0.34, 0.75, 0.67, 0.24, 0.42, 0.74, 0.65, 0.25, 0.61, 0.51, 0.86, 0.67, 0.21, 1.07, 0.48, 0.53, 0.32, 0.87, 0.6, 0.35, 0.64, 0.6, 0.87, -0.04, -0.03, 0.35, 0.21, -0.08, 0.57, 0.18, 0.88, 0.52, 0.6, 0.97, 0.83, 0.68, 0.54, 1.13, 0.77, 0.27, 0.52, 0.76, 0.87, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, -0.01, 0.41, 0.49, 0.79, 0.01, 0.66, 0.44, 0.87, 0.32, 0.23, 0.6, 0.47, 0.11, 0.52, 0.4, 0.76, 0.26, 0.35, 0.56, 0.68, -0.08, 0.39, 0.13, 0.8, 0.39, 0.39, 0.76, 0.67, 0.65, 0.45, 1.01, 0.67, 0.19, 0.25, 0.56, 0.73, 0.46, -0.05, 0.75, 0.35, 0.43, 0.44, 0.67, 0.85, 0.07, 0.0, 0.36, 0.26, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2, 0.1, 0.1, 0.2, 0.2]}}
      outputs: {count: [2, 8], y: [2, 256, 8]}

ascend-ssd-clips-before-it-suppresses:
  oracle: worked out by hand from atc's sources
  net: |
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: [1, 8] } } }
    layer { name: "conf" type: "Input" top: "conf" input_param { shape { dim: [1, 4] } } }
    layer { name: "priors" type: "Input" top: "priors" input_param { shape { dim: [1, 1, 8] } } }
    layer { name: "y" type: "SSDDetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "count" top: "y" ssddetectionoutput_param { keep_top_k: 2 variance_encoded_in_target: true } }
    layer { name: "rows" type: "Slice" bottom: "y" top: "rows" top: "rest" slice_param { axis: 1 slice_point: 2 } }
    layer { name: "quiet" type: "Silence" bottom: "rest" }
  runs:
    - inputs: {loc: {shape: [1, 8], values: [0, 0, 0, 0, 0, 0, 0, 0]}, conf: {shape: [1, 4], values: [0, 0.5, 0, 0.75]}, priors: {shape: [1, 1, 8], values: [0, 0, 0.5, 0.5, -2, 0, 0.5, 0.5]}}
      outputs: {count: {shape: [1, 8], values: [1, 0, 0, 0, 0, 0, 0, 0]}, rows: {shape: [1, 2, 8], values: [0, 1, 0.75, 0, 0, 0.5, 0.5, 0, 0, 0, 0, 0, 0, 0, 0, 0]}}

ascend-proposal-defaults:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  options: {"fork": "ascend"}
  net: |
    layer { name: "scores" type: "Input" top: "scores" input_param { shape { dim: [1, 18, 5, 6] } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: [1, 36, 5, 6] } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: [1, 3] } } }
    layer { name: "proposal" type: "Proposal" bottom: "scores" bottom: "deltas" bottom: "im_info" top: "rois" proposal_param { } }
  runs:
    - inputs: {scores: [[1, 18, 5, 6], 0, 1, 3], deltas: [[1, 36, 5, 6], -0.5, 0.5, 4], im_info: {shape: [1, 3], values: [80, 96, 3]}}
      outputs: {rois: [1, 5, 304]}

ascend-proposal-with-count:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "scores" type: "Input" top: "scores" input_param { shape { dim: [2, 8, 5, 6] } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: [2, 16, 5, 6] } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: [2, 3] } } }
    layer { name: "proposal" type: "Proposal" bottom: "scores" bottom: "deltas" bottom: "im_info" top: "rois" top: "count" proposal_param { ratio: [0.5, 2] scale: [1.5, 3] min_size: 20 pre_nms_topn: 70 post_nms_topn: 32 iou_threshold: 0.4 output_actual_rois_num: true } }
  runs:
    - inputs: {scores: [[2, 8, 5, 6], 0, 1, 3], deltas: [[2, 16, 5, 6], -0.5, 0.5, 4], im_info: {shape: [2, 3], values: [80, 96, 3, 70, 90, 2]}}
      outputs: {rois: [2, 5, 32], count: [2, 8]}

ascend-faster-rcnn:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "scores" type: "Input" top: "scores" input_param { shape { dim: [1, 8, 5, 6] } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: [1, 16, 5, 6] } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: [1, 3] } } }
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 15, 5, 6] } } }
    layer { name: "proposal" type: "Proposal" bottom: "scores" bottom: "deltas" bottom: "im_info" top: "rois" top: "count" proposal_param { ratio: [0.5, 2] scale: [1.5, 3] min_size: 20 pre_nms_topn: 70 post_nms_topn: 32 iou_threshold: 0.4 output_actual_rois_num: true } }
    layer { name: "pool" type: "ROIPooling" bottom: "x" bottom: "rois" bottom: "count" top: "pool" roi_pooling_param { pooled_h: 2 pooled_w: 2 } }
    layer { name: "flat" type: "Flatten" bottom: "pool" top: "flat" }
    layer { name: "parts" type: "Slice" bottom: "flat" top: "raw" top: "cls" top: "rest" slice_param { slice_point: [12, 15] } }
    layer { name: "quiet" type: "Silence" bottom: "rest" }
    layer { name: "offsets" type: "Power" bottom: "raw" top: "offsets" power_param { shift: -0.75 } }
    layer { name: "boxes" type: "FSRDetectionOutput" bottom: "rois" bottom: "offsets" bottom: "cls" bottom: "im_info" bottom: "count" top: "num" top: "boxes" fsrdetectionoutput_param { num_classes: 3 score_threshold: 0.55 iou_threshold: 0.3 } }
  runs:
    - inputs: {scores: [[1, 8, 5, 6], 0, 1, 3], deltas: [[1, 16, 5, 6], -0.5, 0.5, 4], im_info: {shape: [1, 3], values: [80, 96, 3]}, x: [[1, 15, 5, 6], 0, 1, 5]}
      outputs: {num: [1, 3, 8], boxes: [1, 3, 32, 8]}

ascend-faster-rcnn-batch:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "scores" type: "Input" top: "scores" input_param { shape { dim: [2, 8, 5, 6] } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: [2, 16, 5, 6] } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: [2, 3] } } }
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 15, 5, 6] } } }
    layer { name: "proposal" type: "Proposal" bottom: "scores" bottom: "deltas" bottom: "im_info" top: "rois" top: "count" proposal_param { ratio: [0.5, 2] scale: [1.5, 3] min_size: 20 pre_nms_topn: 70 post_nms_topn: 32 iou_threshold: 0.4 output_actual_rois_num: true } }
    layer { name: "pool" type: "ROIPooling" bottom: "x" bottom: "rois" bottom: "count" top: "pool" roi_pooling_param { pooled_h: 2 pooled_w: 2 } }
    layer { name: "flat" type: "Flatten" bottom: "pool" top: "flat" }
    layer { name: "parts" type: "Slice" bottom: "flat" top: "raw" top: "cls" top: "rest" slice_param { slice_point: [12, 15] } }
    layer { name: "quiet" type: "Silence" bottom: "rest" }
    layer { name: "offsets" type: "Power" bottom: "raw" top: "offsets" power_param { shift: -0.75 } }
    layer { name: "boxes" type: "FSRDetectionOutput" bottom: "rois" bottom: "offsets" bottom: "cls" bottom: "im_info" bottom: "count" top: "num" top: "boxes" fsrdetectionoutput_param { num_classes: 3 score_threshold: 0.55 iou_threshold: 0.3 } }
  runs:
    - inputs: {scores: [[2, 8, 5, 6], 0, 1, 3], deltas: [[2, 16, 5, 6], -0.5, 0.5, 4], im_info: {shape: [2, 3], values: [80, 96, 3, 70, 90, 2]}, x: [[2, 15, 5, 6], 0, 1, 5]}
      outputs: {num: [2, 3, 8], boxes: [2, 3, 32, 8]}

ascend-fsr-without-a-count:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: [2, 5, 16] } } }
    layer { name: "offsets" type: "Input" top: "offsets" input_param { shape { dim: [32, 8] } } }
    layer { name: "cls" type: "Input" top: "cls" input_param { shape { dim: [32, 2] } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: [2, 3] } } }
    layer { name: "boxes" type: "FSRDetectionOutput" bottom: "rois" bottom: "offsets" bottom: "cls" bottom: "im_info" top: "num" top: "boxes" fsrdetectionoutput_param { num_classes: 2 score_threshold: 0.2 iou_threshold: 0.4 batch_rois: 1 } }
  runs:
    - inputs: {rois: {shape: [2, 5, 16], values: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 25, 43, 0, 18, 9, 6, 11, 21, 24, 32, 25, 41, 12, 53, 2, 40, 25, 34, 8, 12, 48, 58, 19, 42, 53, 54, 5, 2, 10, 53, 6, 25, 37, 80, 43, 54, 66, 45, 66, 38, 41, 82, 55, 59, 68, 80, 50, 86, 79, 75, 56, 39, 71, 113, 50, 100, 96, 95, 21, 59, 42, 92, 36, 47, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 57, 32, 42, 19, 41, 50, 1, 45, 59, 45, 17, 47, 6, 27, 55, 18, 17, 8, 1, 41, 13, 16, 29, 3, 34, 9, 35, 42, 6, 25, 42, 25, 112, 71, 52, 60, 67, 86, 55, 73, 114, 86, 28, 103, 51, 87, 74, 35, 74, 53, 14, 89, 61, 72, 75, 19, 45, 20, 46, 64, 59, 62, 80, 77]}, offsets: [[32, 8], -0.3, 0.3, 6], cls: [[32, 2], 0, 1, 7], im_info: {shape: [2, 3], values: [80, 96, 1, 100, 70, 2]}}
      outputs: {num: [2, 2, 8], boxes: [2, 2, 16, 8]}

ascend-roi-pooling-two-scales:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 2, 6, 9] } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: [2, 5, 16] } } }
    layer { name: "y" type: "ROIPooling" bottom: "x" bottom: "rois" top: "y" roi_pooling_param { pooled_h: 2 pooled_w: 4 spatial_scale: 9 spatial_scale_h: 0.0625 spatial_scale_w: 0.125 } }
  runs:
    - inputs: {x: [[2, 2, 6, 9], 0, 1, 8], rois: {shape: [2, 5, 16], values: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 25, 43, 0, 18, 9, 6, 11, 21, 24, 32, 25, 41, 12, 53, 2, 40, 25, 34, 8, 12, 48, 58, 19, 42, 53, 54, 5, 2, 10, 53, 6, 25, 37, 80, 43, 54, 66, 45, 66, 38, 41, 82, 55, 59, 68, 80, 50, 86, 79, 75, 56, 39, 71, 113, 50, 100, 96, 95, 21, 59, 42, 92, 36, 47, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 57, 32, 42, 19, 41, 50, 1, 45, 59, 45, 17, 47, 6, 27, 55, 18, 17, 8, 1, 41, 13, 16, 29, 3, 34, 9, 35, 42, 6, 25, 42, 25, 112, 71, 52, 60, 67, 86, 55, 73, 114, 86, 28, 103, 51, 87, 74, 35, 74, 53, 14, 89, 61, 72, 75, 19, 45, 20, 46, 64, 59, 62, 80, 77]}}
      outputs: {y: [32, 2, 2, 4]}

ascend-roi-pooling-caps-the-corners:
  oracle: worked out by hand from atc's sources
  options: {"fork": "ascend"}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 1, 1, 4] } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: [1, 5] } } }
    layer { name: "y" type: "ROIPooling" bottom: "x" bottom: "rois" top: "y" roi_pooling_param { pooled_h: 1 pooled_w: 2 } }
  runs:
    - inputs: {x: {shape: [1, 1, 1, 4], values: [1, 2, 3, 4]}, rois: {shape: [1, 5], values: [0, 0, 0, 160, 0]}}
      outputs: {y: {shape: [1, 1, 1, 2], values: [3, 4]}}

ascend-psroi-pooling:
  oracle: worked out by hand from atc's sources
  options: {"fork": "ascend"}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 4, 2, 2] } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: [2, 5, 1] } } }
    layer { name: "y" type: "PSROIPooling" bottom: "x" bottom: "rois" top: "y" psroi_pooling_param { spatial_scale: 0.5 output_dim: 1 group_size: 2 } }
  runs:
    - inputs: {x: {shape: [2, 4, 2, 2], values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31]}, rois: {shape: [2, 5, 1], values: [0, 0, 0, 3, 3, 1, 0, 0, 1, 3]}}
      outputs: {y: {shape: [2, 1, 2, 2], values: [0, 5, 10, 15, 16, 20, 26, 30]}}

ascend-roi-align-defaults:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  options: {"fork": "ascend"}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 2, 11, 13] } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: [3, 5] } } }
    layer { name: "y" type: "ROIAlign" bottom: "x" bottom: "rois" top: "y" roi_align_param { pooled_h: 2 pooled_w: 3 spatial_scale: 0.25 } }
  runs:
    - inputs: {x: [[2, 2, 11, 13], -1, 1, 9], rois: {shape: [3, 5], values: [0, 4, 3, 40, 30, 1, 10.5, 2, 18, 44, 1, -6, 20, 70, 21]}}
      outputs: {y: [3, 2, 2, 3]}

ascend-roi-align-end-mode:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 2, 11, 13] } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: [3, 5] } } }
    layer { name: "y" type: "ROIAlign" bottom: "x" bottom: "rois" top: "y" roi_align_param { pooled_h: 2 pooled_w: 3 spatial_scale: 0.25 sampling_ratio: -1 roi_end_mode: 1 } }
  runs:
    - inputs: {x: [[2, 2, 11, 13], -1, 1, 9], rois: {shape: [3, 5], values: [0, 4, 3, 40, 30, 1, 10.5, 2, 18, 44, 1, -6, 20, 70, 21]}}
      outputs: {y: [3, 2, 2, 3]}

ascend-yolo-v3:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 16, 2, 3] } } }
    layer { name: "y" type: "Yolo" bottom: "x" top: "coords" top: "objects" top: "classes" yolo_param { boxes: 2 classes: 3 softmax: true background: true } }
  runs:
    - inputs: {x: [[2, 16, 2, 3], -2, 2, 10]}
      outputs: {coords: [2, 8, 32], objects: [2, 32], classes: [2, 3, 32]}

ascend-yolo-v2:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 16, 2, 3] } } }
    layer { name: "y" type: "Yolo" bottom: "x" top: "coords" top: "objects" top: "classes" yolo_param { boxes: 2 classes: 3 yolo_version: "V2" } }
  runs:
    - inputs: {x: [[2, 16, 2, 3], -2, 2, 10]}
      outputs: {coords: [2, 8, 32], objects: [2, 32], classes: [2, 3, 32]}

ascend-yolo-v2-softmax:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 16, 2, 3] } } }
    layer { name: "y" type: "Yolo" bottom: "x" top: "coords" top: "objects" top: "classes" yolo_param { boxes: 2 classes: 3 yolo_version: "V2" softmax: true } }
  runs:
    - inputs: {x: [[2, 16, 2, 3], -2, 2, 10]}
      outputs: {coords: [2, 8, 32], objects: [2, 32], classes: [2, 3, 32]}

ascend-yolo-v2-background:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 16, 2, 3] } } }
    layer { name: "y" type: "Yolo" bottom: "x" top: "coords" top: "objects" top: "classes" yolo_param { boxes: 2 classes: 3 yolo_version: "V2" background: true } }
  runs:
    - inputs: {x: [[2, 16, 2, 3], -2, 2, 10]}
      outputs: {coords: [2, 8, 32], objects: [2, 32], classes: [2, 3, 32]}

ascend-yolo-v2-both:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 16, 2, 3] } } }
    layer { name: "y" type: "Yolo" bottom: "x" top: "coords" top: "objects" top: "classes" yolo_param { boxes: 2 classes: 3 yolo_version: "V2" softmax: true background: true } }
  runs:
    - inputs: {x: [[2, 16, 2, 3], -2, 2, 10]}
      outputs: {coords: [2, 8, 32], objects: [2, 32], classes: [2, 3, 32]}

ascend-yolo-v2-boxes:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "x0" type: "Input" top: "x0" input_param { shape { dim: [2, 16, 4, 5] } } }
    layer { name: "img_info" type: "Input" top: "img_info" input_param { shape { dim: [2, 4] } } }
    layer { name: "yolo0" type: "Yolo" bottom: "x0" top: "c0" top: "o0" top: "p0" yolo_param { boxes: 2 classes: 3 yolo_version: "V2" softmax: true } }
    layer { name: "boxes" type: "YoloV2DetectionOutput" bottom: "c0" bottom: "o0" bottom: "p0" bottom: "img_info" top: "boxes" top: "num" yolov2_detection_output_param { boxes: 2 classes: 3 score_threshold: 0.3 post_nms_topn: 32 biases: [1, 1.5, 2, 1.2] } }
  runs:
    - inputs: {x0: [[2, 16, 4, 5], -1.5, 1.5, 11], img_info: {shape: [2, 4], values: [128, 160, 480, 400, 128, 160, 200, 500]}}
      outputs: {boxes: [2, 192], num: [2, 8]}

ascend-yolo-v2-boxes-defaults:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  net: |
    layer { name: "x0" type: "Input" top: "x0" input_param { shape { dim: [1, 125, 4, 4] } } }
    layer { name: "img_info" type: "Input" top: "img_info" input_param { shape { dim: [1, 4] } } }
    layer { name: "yolo0" type: "Yolo" bottom: "x0" top: "c0" top: "o0" top: "p0" yolo_param { boxes: 5 classes: 20 yolo_version: "V2" softmax: true } }
    layer { name: "boxes" type: "YoloV2DetectionOutput" bottom: "c0" bottom: "o0" bottom: "p0" bottom: "img_info" top: "boxes" top: "num" yolov2_detection_output_param { biases: [0.01, 0.02, 0.01, 0.02, 0.01, 0.02, 0.01, 0.02, 0.01, 0.02] } }
  runs:
    - inputs: {x0: [[1, 125, 4, 4], -2, 9, 12], img_info: {shape: [1, 4], values: [128, 128, 90, 70]}}
      outputs: {boxes: [1, 3072], num: [1, 8]}

ascend-yolo-v3-boxes:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  options: {"input_shape": "x0:N,16,4,5;x1:N,16,8,10;x2:N,16,9,11;img_info:N,4"}
  net: |
    layer { name: "x0" type: "Input" top: "x0" input_param { shape { dim: [1, 16, 4, 5] } } }
    layer { name: "x1" type: "Input" top: "x1" input_param { shape { dim: [1, 16, 8, 10] } } }
    layer { name: "x2" type: "Input" top: "x2" input_param { shape { dim: [1, 16, 9, 11] } } }
    layer { name: "img_info" type: "Input" top: "img_info" input_param { shape { dim: [1, 4] } } }
    layer { name: "yolo0" type: "Yolo" bottom: "x0" top: "c0" top: "o0" top: "p0" yolo_param { boxes: 2 classes: 3 yolo_version: "V3" softmax: true } }
    layer { name: "yolo1" type: "Yolo" bottom: "x1" top: "c1" top: "o1" top: "p1" yolo_param { boxes: 2 classes: 3 yolo_version: "V3" softmax: true } }
    layer { name: "yolo2" type: "Yolo" bottom: "x2" top: "c2" top: "o2" top: "p2" yolo_param { boxes: 2 classes: 3 yolo_version: "V3" softmax: true } }
    layer { name: "boxes" type: "YoloV3DetectionOutput" bottom: "c0" bottom: "c1" bottom: "c2" bottom: "o0" bottom: "o1" bottom: "o2" bottom: "p0" bottom: "p1" bottom: "p2" bottom: "img_info" top: "boxes" top: "num" yolov3_detection_output_param { boxes: 2 classes: 3 pre_nms_topn: 16 post_nms_topn: 32 biases_high: [10, 13, 16, 30] biases_mid: [30, 61, 62, 45] biases_low: [116, 90, 70, 98] } }
  runs:
    - inputs: {x0: [[1, 16, 4, 5], -1.5, 1.5, 13], x1: [[1, 16, 8, 10], -1.5, 1, 14], x2: [[1, 16, 9, 11], -2, 1, 15], img_info: {shape: [1, 4], values: [128, 160, 480, 400]}}
      outputs: {boxes: [1, 192], num: [1, 8]}
    - inputs: {x0: [[2, 16, 4, 5], -1.5, 1.5, 13], x1: [[2, 16, 8, 10], -1.5, 1, 14], x2: [[2, 16, 9, 11], -2, 1, 15], img_info: {shape: [2, 4], values: [128, 160, 480, 400, 128, 160, 200, 500]}}
      outputs: {boxes: [2, 192], num: [2, 8]}

ascend-yolo-v3-boxes-of-the-first-cells:
  oracle: GE's kernels, as tests/targets/air/ge_detectors.py restates them
  options: {"input_shape": "x0:1,16,H,W"}
  net: |
    layer { name: "x0" type: "Input" top: "x0" input_param { shape { dim: [1, 16, 30, 32] } } }
    layer { name: "img_info" type: "Input" top: "img_info" input_param { shape { dim: [1, 4] } } }
    layer { name: "yolo0" type: "Yolo" bottom: "x0" top: "c0" top: "o0" top: "p0" yolo_param { boxes: 2 classes: 3 yolo_version: "V3" softmax: true } }
    layer { name: "boxes" type: "YoloV3DetectionOutputV2" bottom: "c0" bottom: "o0" bottom: "p0" bottom: "img_info" top: "boxes" top: "num" yolov3_detection_output_v2_param { boxes: 2 classes: 3 score_threshold: 0.72 post_nms_topn: 128 resize_origin_img_to_net: true biases: [10, 13, 16, 30] } }
  runs:
    - inputs: {x0: [[1, 16, 30, 32], -1, 2, 16], img_info: {shape: [1, 4], values: [240, 256, 480, 400]}}
      outputs: {boxes: [1, 6, 128], num: [1, 8]}
    - inputs: {x0: [[1, 16, 4, 6], -1, 2, 16], img_info: {shape: [1, 4], values: [32, 48, 480, 400]}}
      outputs: {boxes: [1, 6, 128], num: [1, 8]}

ascend-reorg:
  oracle: worked out by hand from atc's sources
  options: {"fork": "ascend"}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 2, 2, 4] } } }
    layer { name: "y" type: "Reorg" bottom: "x" top: "y" }
  runs:
    - inputs: {x: {shape: [1, 2, 2, 4], values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]}}
      outputs: {y: {shape: [1, 8, 1, 2], values: [0, 2, 8, 10, 1, 3, 9, 11, 4, 6, 12, 14, 5, 7, 13, 15]}}

ascend-reorg-reverse:
  oracle: worked out by hand from atc's sources
  options: {"fork": "ascend"}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 8, 1, 2] } } }
    layer { name: "y" type: "Reorg" bottom: "x" top: "y" reorg_param { reverse: true } }
  runs:
    - inputs: {x: {shape: [1, 8, 1, 2], values: [0, 2, 8, 10, 1, 3, 9, 11, 4, 6, 12, 14, 5, 7, 13, 15]}}
      outputs: {y: {shape: [1, 2, 2, 4], values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]}}

ascend-upsample-one-stride:
  oracle: worked out by hand from atc's sources
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 1, 1, 2] } } }
    layer { name: "y" type: "Upsample" bottom: "x" top: "y" upsample_param { scale: 3 stride_h: 1 } }
  runs:
    - inputs: {x: {shape: [1, 1, 1, 2], values: [1, 2]}}
      outputs: {y: {shape: [1, 1, 1, 4], values: [3, 3, 6, 6]}}

ascend-batched-matmul:
  oracle: worked out by hand from atc's sources
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: [2, 2, 1] } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: [2, 2, 2] } } }
    layer { name: "y" type: "BatchedMatMul" bottom: "a" bottom: "b" top: "y" batch_matmul_param { adj_x1: true } }
  runs:
    - inputs: {a: {shape: [2, 2, 1], values: [1, 2, 3, 4]}, b: {shape: [2, 2, 2], values: [1, 2, 3, 4, 0, 1, -1, 2]}}
      outputs: {y: {shape: [2, 1, 2], values: [7, 10, -4, 11]}}

ascend-batched-matmul-as-in-the-manual:
  oracle: worked out by hand from atc's sources
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: [1, 1, 2] } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: [1, 2, 2] } } }
    layer { name: "y" type: "BatchedMatMul" bottom: "a" bottom: "b" top: "y" batched_matmul_param { adj_x1: false adj_x2: true } }
  runs:
    - inputs: {a: {shape: [1, 1, 2], values: [1, 2]}, b: {shape: [1, 2, 2], values: [1, 2, 3, 4]}}
      outputs: {y: {shape: [1, 1, 2], values: [5, 11]}}

ascend-correlation:
  oracle: worked out by hand from atc's sources
  options: {"fork": "ascend"}
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: [2, 2, 1, 2] } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: [2, 2, 1, 3] } } }
    layer { name: "y" type: "Correlation" bottom: "a" bottom: "b" top: "y" }
  runs:
    - inputs: {a: {shape: [2, 2, 1, 2], values: [1, 2, 0, 1, -1, 0, 1, 1]}, b: {shape: [2, 2, 1, 3], values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}}
      outputs: {y: {shape: [2, 1, 1, 2], values: [6, 10, 13, 14]}}

ascend-correlation-by-channel:
  oracle: worked out by hand from atc's sources
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: [2, 2, 1, 2] } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: [2, 2, 1, 3] } } }
    layer { name: "y" type: "Correlation" bottom: "a" bottom: "b" top: "y" correlation_param { groups: 2 } }
  runs:
    - inputs: {a: {shape: [2, 2, 1, 2], values: [1, 2, 0, 1, -1, 0, 1, 1]}, b: {shape: [2, 2, 1, 3], values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}}
      outputs: {y: {shape: [2, 2, 1, 2], values: [2, 5, 4, 5, -6, -7, 19, 21]}}

ascend-spatial-transformer:
  oracle: worked out by hand from atc's sources
  options: {"fork": "ascend"}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 1, 2, 2] } } }
    layer { name: "theta" type: "Input" top: "theta" input_param { shape { dim: [2, 2] } } }
    layer { name: "y" type: "SpatialTransformer" bottom: "x" bottom: "theta" top: "y" st_param { to_compute_dU: false theta_1_1: 1 theta_1_2: 0 theta_2_1: 0 theta_2_2: 1 } }
  runs:
    - inputs: {x: {shape: [2, 1, 2, 2], values: [1, 2, 3, 4, 4, 8, 12, 16]}, theta: {shape: [2, 2], values: [0, 0.5, -0.5, 0]}}
      outputs: {y: {shape: [2, 1, 2, 2], values: [1.5, 1, 3.5, 2, 2, 4, 8, 12]}}

ascend-spatial-transformer-turns:
  oracle: worked out by hand from atc's sources
  options: {"fork": "ascend"}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 1, 2, 2] } } }
    layer { name: "y" type: "SpatialTransformer" bottom: "x" top: "y" st_param { output_H: 4 output_W: 1 theta_1_1: 0 theta_1_2: 1 theta_1_3: 1 theta_2_1: 1 theta_2_2: 0 theta_2_3: 0 } }
  runs:
    - inputs: {x: {shape: [1, 1, 2, 2], values: [1, 2, 3, 4]}}
      outputs: {y: {shape: [1, 1, 4, 1], values: [3, 3.5, 4, 2]}}

ascend-other-names:
  oracle: worked out by hand from atc's sources
  options: {"fork": "ascend"}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2] } } }
    layer { name: "a" type: "LeakyReLU" bottom: "x" top: "a" relu_param { negative_slope: 0.5 } }
    layer { name: "b" type: "RReLU" bottom: "x" top: "b" }
    layer { name: "c" type: "Elu" bottom: "x" top: "c" elu_param { alpha: 2 } }
  runs:
    - inputs: {x: {shape: [2], values: [-1, 3]}}
      outputs: {a: {shape: [2], values: [-0.5, 3]}, b: {shape: [2], values: [0, 3]}, c: {shape: [2], values: [-1.264241, 3]}}

ascend-fields-that-change-nothing:
  oracle: worked out by hand from atc's sources
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 1, 1, 3] } } }
    layer { name: "g" type: "Input" top: "g" input_param { shape { dim: [1] } } }
    layer { name: "s" type: "Scale" bottom: "x" bottom: "g" top: "s" scale_param { axis: 0 scale_from_blob: false } }
    layer { name: "d" type: "Dropout" bottom: "s" top: "d" dropout_param { scale_train: false } }
    layer { name: "y" type: "Pooling" bottom: "d" top: "y" pooling_param { kernel_h: 1 kernel_w: 2 stride: 2 ceil_mode: false } }
  runs:
    - inputs: {x: {shape: [1, 1, 1, 3], values: [1, 2, 3]}, g: {shape: [1], values: [2]}}
      outputs: {y: {shape: [1, 1, 1, 2], values: [4, 6]}}

ascend-argmax:
  oracle: worked out by hand from atc's sources
  options: {"fork": "ascend"}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 2, 1, 2] } } }
    layer { name: "a" type: "ArgMax" bottom: "x" top: "a" argmax_param { axis: 1 } }
    layer { name: "b" type: "ArgMax" bottom: "x" top: "b" top: "values" argmax_param { out_max_val: true } }
  runs:
    - inputs: {x: {shape: [1, 2, 1, 2], values: [1, 7, 5, 2]}}
      outputs: {a: {shape: [1, 1, 1, 2], values: [1, 0]}, b: {shape: [1, 1], values: [1]}, values: {shape: [1, 1], values: [7]}}
