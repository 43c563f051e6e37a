yolo-v2:
  oracle: MobileNet-YOLO's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 24 dim: 5 dim: 5 } } }
    layer { name: "y" type: "YoloDetectionOutput" bottom: "x" top: "y" yolo_detection_output_param { num_classes: 3 num_box: 3 side: 13 coords: 4 confidence_threshold: 0.3 nms_threshold: 0.3 biases: 1.1 biases: 1.3 biases: 2.5 biases: 1.2 biases: 2 biases: 3.5 } }
  runs:
    - inputs: {x: [[1, 24, 5, 5], -2, 2, 101]}
      outputs: {y: [1, 1, 23, 7]}

yolo-v2-defaults:
  oracle: MobileNet-YOLO's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 35 dim: 3 dim: 3 } } }
    layer { name: "y" type: "YoloDetectionOutput" bottom: "x" top: "y" yolo_detection_output_param { num_classes: 2 biases: 1.1 biases: 1.3 biases: 2.5 biases: 1.2 biases: 2 biases: 3.5 biases: 1 biases: 1 biases: 3 biases: 3 } }
  runs:
    - inputs: {x: [[1, 35, 3, 3], -1, 1, 102]}
      outputs: {y: [1, 1, 34, 7]}

yolo-v2-two-maps:
  oracle: MobileNet-YOLO's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: 1 dim: 16 dim: 3 dim: 3 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 1 dim: 16 dim: 6 dim: 6 } } }
    layer { name: "y" type: "YoloDetectionOutput" bottom: "a" bottom: "b" top: "y" yolo_detection_output_param { num_classes: 3 num_box: 2 confidence_threshold: 0.3 biases: 1.1 biases: 1.3 biases: 2.5 biases: 1.2 biases: 2 biases: 3.5 } }
  runs:
    - inputs: {a: [[1, 16, 3, 3], -2, 2, 103], b: [[1, 16, 6, 6], -2, 2, 104]}
      outputs: {y: [1, 1, 34, 7]}

yolo-v2-keeps-a-score-at-the-threshold:
  oracle: MobileNet-YOLO's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 7 dim: 1 dim: 1 } } }
    layer { name: "y" type: "YoloDetectionOutput" bottom: "x" top: "y" yolo_detection_output_param { num_classes: 2 num_box: 1 confidence_threshold: 0.25 biases: 0.5 biases: 0.25 } }
  runs:
    - inputs: {x: {shape: [1, 7, 1, 1], values: [0, 0, 0, 0, 0, 0, 0]}}
      outputs: {y: [1, 1, 1, 7]}

yolo-v2-suppresses-an-overlap-at-the-threshold:
  oracle: MobileNet-YOLO's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 12 dim: 1 dim: 1 } } }
    layer { name: "y" type: "YoloDetectionOutput" bottom: "x" top: "y" yolo_detection_output_param { num_classes: 1 num_box: 2 nms_threshold: 0.5 biases: 1 biases: 1 biases: 1 biases: 0.5 } }
  runs:
    - inputs: {x: {shape: [1, 12, 1, 1], values: [0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 1, 0]}}
      outputs: {y: [1, 1, 1, 7]}

yolo-v2-nothing-found:
  oracle: MobileNet-YOLO's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 24 dim: 4 dim: 4 } } }
    layer { name: "y" type: "YoloDetectionOutput" bottom: "x" top: "y" yolo_detection_output_param { num_classes: 3 num_box: 3 confidence_threshold: 0.95 biases: 1.1 biases: 1.3 biases: 2.5 biases: 1.2 biases: 2 biases: 3.5 } }
  runs:
    - inputs: {x: [[1, 24, 4, 4], -2, 2, 105]}
      outputs: {y: [1, 1, 1, 7]}

yolo-v3:
  oracle: MobileNet-YOLO's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: 1 dim: 27 dim: 3 dim: 3 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 1 dim: 27 dim: 6 dim: 6 } } }
    layer { name: "y" type: "Yolov3DetectionOutput" bottom: "a" bottom: "b" top: "y" yolov3_detection_output_param { num_classes: 4 confidence_threshold: 0.4 nms_threshold: 0.3 mask_group_num: 2 biases: 20 biases: 37 biases: 49 biases: 44 biases: 73 biases: 101 biases: 93 biases: 65 biases: 53 biases: 121 biases: 110 biases: 99 mask: 3 mask: 4 mask: 5 mask: 0 mask: 1 mask: 2 anchors_scale: 32 anchors_scale: 16 } }
  runs:
    - inputs: {a: [[1, 27, 3, 3], -2, 2, 106], b: [[1, 27, 6, 6], -2, 2, 107]}
      outputs: {y: [1, 1, 42, 7]}

yolo-v3-any-size:
  oracle: MobileNet-YOLO's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: 1 dim: 21 dim: 2 dim: 4 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 1 dim: 21 dim: 4 dim: 8 } } }
    layer { name: "y" type: "Yolov3DetectionOutput" bottom: "a" bottom: "b" top: "y" yolov3_detection_output_param { num_classes: 2 confidence_threshold: 0.5 biases: 20 biases: 37 biases: 49 biases: 44 biases: 73 biases: 101 biases: 93 biases: 65 biases: 53 biases: 121 biases: 110 biases: 99 mask: 3 mask: 4 mask: 5 mask: 0 mask: 1 mask: 2 anchors_scale: 32 anchors_scale: 16 } }
  options: {input_shape: 'a:1,21,H,W;b:1,21,H2,W2'}
  runs:
    - inputs: {a: [[1, 21, 2, 4], -2, 2, 108], b: [[1, 21, 4, 8], -2, 2, 109]}
      outputs: {y: [1, 1, 23, 7]}
    - inputs: {a: [[1, 21, 5, 3], -2, 2, 110], b: [[1, 21, 10, 6], -2, 2, 111]}
      outputs: {y: [1, 1, 50, 7]}
    - inputs: {a: [[1, 21, 1, 1], -3, -1, 112], b: [[1, 21, 2, 2], -3, -1, 113]}
      outputs: {y: [1, 1, 1, 7]}

yolo-v3-mask-longer-than-the-boxes:
  oracle: MobileNet-YOLO's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: 1 dim: 12 dim: 2 dim: 3 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 1 dim: 12 dim: 4 dim: 6 } } }
    layer { name: "y" type: "Yolov3DetectionOutput" bottom: "a" bottom: "b" top: "y" yolov3_detection_output_param { num_classes: 1 num_box: 2 confidence_threshold: 0.2 biases: 20 biases: 37 biases: 49 biases: 44 biases: 73 biases: 101 biases: 93 biases: 65 biases: 53 biases: 121 biases: 110 biases: 99 mask: 3 mask: 4 mask: 5 mask: 0 mask: 1 mask: 2 anchors_scale: 32 anchors_scale: 16 } }
  runs:
    - inputs: {a: [[1, 12, 2, 3], -2, 2, 114], b: [[1, 12, 4, 6], -2, 2, 115]}
      outputs: {y: [1, 1, 26, 7]}

yolo-v3-drops-a-score-at-the-threshold:
  oracle: MobileNet-YOLO's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 6 dim: 1 dim: 1 } } }
    layer { name: "y" type: "Yolov3DetectionOutput" bottom: "x" top: "y" yolov3_detection_output_param { num_classes: 1 num_box: 1 confidence_threshold: 0.25 biases: 8 biases: 4 mask: 0 mask_group_num: 1 anchors_scale: 16 } }
  runs:
    - inputs: {x: {shape: [1, 6, 1, 1], values: [0, 0, 0, 0, 0, 0]}}
      outputs: {y: [1, 1, 1, 7]}
