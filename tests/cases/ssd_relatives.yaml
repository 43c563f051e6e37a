detection-polygon:
  oracle: MhLiao/TextBoxes_plusplus@39d4898de150, src/caffe/layers/detection_output_layer.cpp, src/caffe/util/bbox_util.cpp
  unbounded: true
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 1 dim: 3 dim: 5 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 1 dim: 3 dim: 90 dim: 150 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 1440 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 240 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.15 variance: 0.2 variance: 0.25 denser_prior_boxes: true } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 2 share_location: true background_label_id: 0 nms_param { nms_threshold: 0.45 top_k: 50 } code_type: CENTER_SIZE keep_top_k: 30 confidence_threshold: 0.3 use_polygon: true } }
  runs:
    - inputs: {x: [[1, 1, 3, 5], -2, 2, 923], image: [[1, 3, 90, 150], -2, 2, 367], loc: [[2, 1440], -2, 2, 580], logits: [[2, 240], -2, 2, 191]}
      outputs: {y: [1, 1, 60, 15]}

detection-polygon-default:
  oracle: MhLiao/TextBoxes_plusplus@39d4898de150, src/caffe/layers/detection_output_layer.cpp, src/caffe/util/bbox_util.cpp
  unbounded: true
  options: {set: [DetectionOutput.dialect=textboxes_plusplus]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 1 dim: 3 dim: 5 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 1 dim: 3 dim: 90 dim: 150 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 1 dim: 1440 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 1 dim: 360 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.15 variance: 0.2 variance: 0.25 denser_prior_boxes: true } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 3 share_location: true background_label_id: 0 nms_param { nms_threshold: 0.45 top_k: 50 } code_type: CENTER_SIZE keep_top_k: 30 confidence_threshold: 0.3 } }
  runs:
    - inputs: {x: [[1, 1, 3, 5], -2, 2, 923], image: [[1, 3, 90, 150], -2, 2, 367], loc: [[1, 1440], -2, 2, 580], logits: [[1, 360], -2, 2, 191]}
      outputs: {y: [1, 1, 30, 15]}
    - inputs: {x: [[1, 1, 3, 5], -2, 2, 924], image: [[1, 3, 90, 150], -2, 2, 368], loc: [[1, 1440], -2, 2, 581], logits: [[1, 360], -5, -3, 192]}
      outputs: {y: [1, 1, 1, 15]}

detection-rotated-box:
  oracle: MhLiao/TextBoxes_plusplus@39d4898de150, src/caffe/layers/detection_output_layer.cpp, src/caffe/util/bbox_util.cpp
  unbounded: true
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 1 dim: 3 dim: 5 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 1 dim: 3 dim: 90 dim: 150 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 1080 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 240 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 variance: 0.1 variance: 0.15 variance: 0.2 variance: 0.25 denser_prior_boxes: true } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 2 share_location: true background_label_id: 0 nms_param { nms_threshold: 0.45 top_k: 50 } code_type: CENTER_SIZE keep_top_k: 30 confidence_threshold: 0.3 use_polygon: false } }
  runs:
    - inputs: {x: [[1, 1, 3, 5], -2, 2, 923], image: [[1, 3, 90, 150], -2, 2, 367], loc: [[2, 1080], -2, 2, 580], logits: [[2, 240], -2, 2, 191]}
      outputs: {y: [1, 1, 60, 12]}

detection-textboxes:
  oracle: MhLiao/TextBoxes@fd4d7a96dce6, src/caffe/layers/detection_output_layer.cpp
  unbounded: true
  options: {set: [PriorBox.dialect=textboxes, DetectionOutput.dialect=textboxes]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 1 dim: 3 dim: 5 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 1 dim: 3 dim: 90 dim: 150 } } }
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: 2 dim: 480 } } }
    layer { name: "logits" type: "Input" top: "logits" input_param { shape { dim: 2 dim: 240 } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 30 max_size: 60 aspect_ratio: 2 aspect_ratio: 5 flip: false clip: true variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 } }
    layer { name: "conf" type: "Sigmoid" bottom: "logits" top: "conf" }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" top: "y" detection_output_param { num_classes: 2 share_location: true background_label_id: 0 nms_param { nms_threshold: 0.45 top_k: 50 } code_type: CENTER_SIZE keep_top_k: 24 confidence_threshold: 0.3 } }
  runs:
    - inputs: {x: [[1, 1, 3, 5], -2, 2, 923], image: [[1, 3, 90, 150], -2, 2, 367], loc: [[2, 480], -2, 2, 580], logits: [[2, 240], -2, 2, 191]}
      outputs: {y: [1, 1, 48, 7]}
    - inputs: {x: [[1, 1, 3, 5], -2, 2, 924], image: [[1, 3, 90, 150], -2, 2, 368], loc: [[2, 480], -2, 2, 581], logits: [[2, 240], -5, -3, 192]}
      outputs: {y: [1, 1, 1, 7]}
  rows: true

detection-yolov2:
  oracle: gklz1982/caffe-yolov2@ebb27029db4d, src/caffe/layers/detection_output_layer.cpp, include/caffe/util/bbox_util.hpp
  unbounded: true
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 24 dim: 4 dim: 4 } } }
    layer { name: "y" type: "DetectionOutput" bottom: "x" top: "y" detection_output_param { side: 4 num_classes: 3 num_box: 3 coords: 4 confidence_threshold: 0.3 biases: 0.74 biases: 0.87 biases: 1.42 biases: 1.66 biases: 2.3 biases: 3.04 } }
  runs:
    - inputs: {x: [[1, 24, 4, 4], -3, 3, 923]}
      outputs: {y: [1, 1, 24, 7]}

priorbox-denser:
  oracle: MhLiao/TextBoxes_plusplus@39d4898de150, src/caffe/layers/prior_box_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 1 dim: 3 dim: 4 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 1 dim: 3 dim: 90 dim: 125 } } }
    layer { name: "y" type: "PriorBox" bottom: "x" bottom: "image" top: "y" prior_box_param { min_size: 30.0 max_size: 60.0 aspect_ratio: 2 aspect_ratio: 3 aspect_ratio: 4 aspect_ratio: 5 flip: true clip: false variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 step: 32.0 offset: 0.5 denser_prior_boxes: true } }
  runs:
    - inputs: {x: [[1, 1, 3, 4], -2, 2, 923], image: [[1, 3, 90, 125], -2, 2, 367]}
      outputs: {y: [1, 2, 960]}

priorbox-denser-offset:
  oracle: MhLiao/TextBoxes_plusplus@39d4898de150, src/caffe/layers/prior_box_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 1 dim: 3 dim: 5 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 1 dim: 3 dim: 90 dim: 150 } } }
    layer { name: "y" type: "PriorBox" bottom: "x" bottom: "image" top: "y" prior_box_param { min_size: 25.5 min_size: 40 aspect_ratio: 2 offset: 0.25 denser_prior_boxes: true } }
  runs:
    - inputs: {x: [[1, 1, 3, 5], -2, 2, 923], image: [[1, 3, 90, 150], -2, 2, 367]}
      outputs: {y: [1, 2, 720]}

priorbox-faceboxes:
  oracle: sfzhang15/FaceBoxes@b52cc92f9362, src/caffe/layers/prior_box_layer.cpp
  options: {set: [PriorBox.dialect=faceboxes]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 1 dim: 3 dim: 4 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 1 dim: 3 dim: 90 dim: 125 } } }
    layer { name: "y" type: "PriorBox" bottom: "x" bottom: "image" top: "y" prior_box_param { min_size: 32 min_size: 64 min_size: 128 clip: false variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 step: 32 offset: 0.5 } }
    layer { name: "large" type: "PriorBox" bottom: "x" bottom: "image" top: "large" prior_box_param { min_size: 256 clip: false variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 step: 64 offset: 0.5 } }
  runs:
    - inputs: {x: [[1, 1, 3, 4], -2, 2, 923], image: [[1, 3, 90, 125], -2, 2, 367]}
      outputs: {large: [1, 2, 48], y: [1, 2, 1008]}

priorbox-textboxes:
  oracle: MhLiao/TextBoxes@fd4d7a96dce6, src/caffe/layers/prior_box_layer.cpp
  options: {set: [PriorBox.dialect=textboxes]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 1 dim: 3 dim: 5 } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: 1 dim: 3 dim: 90 dim: 150 } } }
    layer { name: "y" type: "PriorBox" bottom: "x" bottom: "image" top: "y" prior_box_param { min_size: 30.0 max_size: 57.0 aspect_ratio: 2 aspect_ratio: 3 aspect_ratio: 5 aspect_ratio: 7 aspect_ratio: 10 flip: false clip: true variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 } }
  runs:
    - inputs: {x: [[1, 1, 3, 5], -2, 2, 923], image: [[1, 3, 90, 150], -2, 2, 367]}
      outputs: {y: [1, 2, 840]}

traffic-light-states:
  oracle: worked out from the formula
  unbounded: true
  net: |
    layer { name: "in" type: "Input" top: "x" top: "image" top: "loc" top: "conf" top: "states"
            input_param { shape { dim: [1, 1, 1, 1] } shape { dim: [1, 3, 100, 100] } shape { dim: [1, 8] } shape { dim: [1, 4] } shape { dim: [1, 4] } } }
    layer { name: "priors" type: "PriorBox" bottom: "x" bottom: "image" top: "priors" prior_box_param { min_size: 20.5 aspect_ratio: 0.25 flip: false offset_w: [0.25, 0.75] offset_h: 0.5 } }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "priors" bottom: "states" top: "y" detection_output_param { num_classes: 2 code_type: CENTER_SIZE do_state_prediction: true num_states: 2 } }
  runs:
    - inputs:
        x: [[1, 1, 1, 1], 0, 1, 1]
        image: [[1, 3, 100, 100], 0, 1, 1]
        loc: {shape: [1, 8], values: [0, 0, 0, 0, 1, 0, 0, 0]}
        conf: {shape: [1, 4], values: [0.4, 0.6, 0.1, 0.9]}
        states: {shape: [1, 4], values: [0.1, 0.2, 0.3, 0.4]}
      outputs: {y: {shape: [1, 1, 2, 9], values: [0, 1, 0.9, 0.3, 0.4, 0.71, 0.3, 0.81, 0.7, 0, 1, 0.6, 0.1, 0.2, 0.2, 0.3, 0.3, 0.7]}}

priorbox-sstd:
  oracle: worked out with plain loops from SSTD's source
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 1, 1, 2] } } }
    layer { name: "image" type: "Input" top: "image" input_param { shape { dim: [1, 3, 40, 60] } } }
    layer { name: "mask" type: "MaskResize" bottom: "x" top: "mask" mask_resize_param { factor_height: 1 factor_width: 1 } }
    layer { name: "y" type: "PriorBox" bottom: "mask" bottom: "image" top: "y" prior_box_param { min_size: [7.5, 12] max_size: [20, 30] aspect_ratio: [0.5, 2, 3] } }
  runs:
    - inputs: {x: [[1, 1, 1, 2], -2, 2, 923], image: [[1, 3, 40, 60], -2, 2, 367]}
      outputs: {y: [1, 2, 128]}
