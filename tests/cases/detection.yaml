detection-adaptive-threshold:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4 share_location: true background_label_id: 0 code_type: CENTER_SIZE nms_param { nms_threshold: 0.8 eta: 0.9 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 } }
  runs:
    - inputs: {x: [[2, 1, 5, 7], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367], loc: [[2, 560], -2, 2, 580], logits: [[2, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 80, 7]}
  rows: true

detection-background-last:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4 share_location: true background_label_id: 3 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 } }
  runs:
    - inputs: {x: [[2, 1, 5, 7], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367], loc: [[2, 560], -2, 2, 580], logits: [[2, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 80, 7]}
  rows: true

detection-batch:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 3 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 3 dim: 560 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 3 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4 share_location: true background_label_id: 0 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 } }
  runs:
    - inputs: {x: [[3, 1, 5, 7], -2, 2, 923], image: [[3, 3, 90, 120], -2, 2, 367], loc: [[3, 560], -2, 2, 580], logits: [[3, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 120, 7]}
  rows: true

detection-box-per-class:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 2240 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4 share_location: false background_label_id: 0 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 } }
  runs:
    - inputs: {x: [[2, 1, 5, 7], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367], loc: [[2, 2240], -2, 2, 580], logits: [[2, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 80, 7]}
  rows: true

detection-corner-size:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4 share_location: true background_label_id: 0 code_type: CORNER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 } }
  runs:
    - inputs: {x: [[2, 1, 5, 7], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367], loc: [[2, 560], -2, 2, 580], logits: [[2, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 80, 7]}
  rows: true

detection-defaults:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4  } }
  runs:
    - inputs: {x: [[2, 1, 5, 7], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367], loc: [[2, 560], -2, 2, 580], logits: [[2, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 548, 7]}
  rows: true

detection-no-background:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 2240 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4 share_location: false background_label_id: -1 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 } }
  runs:
    - inputs: {x: [[2, 1, 5, 7], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367], loc: [[2, 2240], -2, 2, 580], logits: [[2, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 80, 7]}
  rows: true

detection-nothing-found:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4 share_location: true background_label_id: 0 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.99 } }
  runs:
    - inputs: {x: [[2, 1, 5, 7], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367], loc: [[2, 560], -2, 2, 580], logits: [[2, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 2, 7]}
  rows: true

detection-refinedet:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "arm_conf" type: "Input" top: "arm_conf" input_param { shape { dim: 2 dim: 280 } } }
    layer { name: "arm_loc" type: "Input" top: "arm_loc" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" bottom: "arm_conf" bottom: "arm_loc" top: "y" detection_output_param { num_classes: 4 share_location: true background_label_id: 0 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 objectness_score: 0.3 } }
  runs:
    - inputs: {x: [[2, 1, 5, 7], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367], loc: [[2, 560], -2, 2, 580], logits: [[2, 560], -2, 2, 191], arm_conf: [[2, 280], 0, 1, 804], arm_loc: [[2, 560], -2, 2, 19]}
      outputs: {y: [1, 1, 80, 7]}
  rows: true

detection-top-k-binds:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4 share_location: true background_label_id: 0 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 6 } keep_top_k: 40 confidence_threshold: 0.3 } }
  runs:
    - inputs: {x: [[2, 1, 5, 7], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367], loc: [[2, 560], -2, 2, 580], logits: [[2, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 34, 7]}
  rows: true

detection-usual:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 1 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 1 dim: 560 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 1 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4 share_location: true background_label_id: 0 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 } }
  runs:
    - inputs: {x: [[1, 1, 5, 7], -2, 2, 923], image: [[1, 3, 90, 120], -2, 2, 367], loc: [[1, 560], -2, 2, 580], logits: [[1, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 40, 7]}
  rows: true

detection-variance-in-target:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4 share_location: true background_label_id: 0 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 variance_encoded_in_target: true } }
  runs:
    - inputs: {x: [[2, 1, 5, 7], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367], loc: [[2, 560], -0.3, 0.3, 580], logits: [[2, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 80, 7]}
  rows: true

detection-with-save-params:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 560 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 clip: false } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 4 share_location: true background_label_id: 0 code_type: CENTER_SIZE nms_param { nms_threshold: 0.45 top_k: 60 } keep_top_k: 40 confidence_threshold: 0.3 save_output_param { output_format: "VOC" } } }
  runs:
    - inputs: {x: [[2, 1, 5, 7], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367], loc: [[2, 560], -2, 2, 580], logits: [[2, 560], -2, 2, 191]}
      outputs: {y: [1, 1, 80, 7]}
  rows: true

priorbox-fractional-sizes:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "y" type: "PriorBox" bottom: "x" bottom: "image" top: "y" prior_box_param { min_size: 35.84 max_size: 76.8 aspect_ratio: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367]}
      outputs: {y: [1, 2, 1584]}

priorbox-min-only:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "y" type: "PriorBox" bottom: "x" bottom: "image" top: "y" prior_box_param { min_size: 30 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367]}
      outputs: {y: [1, 2, 396]}

priorbox-no-flip-clip:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "y" type: "PriorBox" bottom: "x" bottom: "image" top: "y" prior_box_param { min_size: 40 aspect_ratio: 2 aspect_ratio: 1 aspect_ratio: 2 flip: false clip: true variance: 0.3 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367]}
      outputs: {y: [1, 2, 792]}

priorbox-own-image-size:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "y" type: "PriorBox" bottom: "x" bottom: "image" top: "y" prior_box_param { min_size: 30 img_h: 200 img_w: 300 step_h: 16 step_w: 20 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367]}
      outputs: {y: [1, 2, 396]}

priorbox-ratios:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "y" type: "PriorBox" bottom: "x" bottom: "image" top: "y" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 aspect_ratio: 3 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367]}
      outputs: {y: [1, 2, 2376]}

priorbox-several-sizes:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "y" type: "PriorBox" bottom: "x" bottom: "image" top: "y" prior_box_param { min_size: 16 min_size: 24 max_size: 32 max_size: 48 aspect_ratio: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367]}
      outputs: {y: [1, 2, 3168]}

priorbox-step-offset:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 2 dim: 3 dim: 90 dim: 120 } } }
    layer { name: "y" type: "PriorBox" bottom: "x" bottom: "image" top: "y" prior_box_param { min_size: 30 step: 8 offset: 0.25 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], image: [[2, 3, 90, 120], -2, 2, 367]}
      outputs: {y: [1, 2, 396]}
