openvino-resizes:
  oracle: OpenVINO 2024.6, through its Model Optimizer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 2, 4, 5] } } }
    layer { name: "zoomed" type: "Interp" bottom: "x" top: "zoomed" interp_param { zoom_factor: 2 } }
    layer { name: "nearest" type: "Resample" bottom: "x" top: "nearest" resample_param { type: NEAREST factor: 2 antialias: false } }
    layer { name: "linear" type: "Resample" bottom: "x" top: "linear" resample_param { type: LINEAR factor: 3 antialias: false } }
  runs:
    - inputs: {x: [[1, 2, 4, 5], -2, 2, 923]}
      outputs: {linear: [1, 2, 12, 15], nearest: [1, 2, 8, 10], zoomed: [1, 2, 8, 10]}

openvino-yolo:
  oracle: OpenVINO 2024.6, through its Model Optimizer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 16, 4, 6] } } }
    layer { name: "v2" type: "RegionYolo" bottom: "x" top: "v2" region_yolo_param { num: 2 classes: 3 anchors: [1, 2, 3, 4] } }
    layer { name: "v3" type: "RegionYolo" bottom: "x" top: "v3" region_yolo_param { num: 6 classes: 3 do_softmax: false mask: [0, 1] } }
    layer { name: "reorg" type: "ReorgYolo" bottom: "x" top: "reorg" reorg_yolo_param { stride: 2 } }
    layer { name: "grn" type: "GRN" bottom: "x" top: "grn" grn_param { bias: 0.5 } }
  runs:
    - inputs: {x: [[1, 16, 4, 6], -2, 2, 923]}
      outputs: {grn: [1, 16, 4, 6], reorg: [1, 64, 2, 3], v2: [1, 384], v3: [1, 16, 4, 6]}

openvino-detections-in-regions:
  oracle: OpenVINO 2024.6, through its Model Optimizer
  net: |
    layer { name: "loc" type: "Input" top: "loc" input_param { shape { dim: [1, 32] } } }
    layer { name: "conf" type: "Input" top: "conf" input_param { shape { dim: [1, 8] } } }
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: [1, 1, 20] } } }
    layer { name: "y" type: "DetectionOutput" bottom: "loc" bottom: "conf" bottom: "rois" top: "y" detection_output_param { num_classes: 2 share_location: false input_width: 200 input_height: 100 normalized: false nms_param { nms_threshold: 0.4 top_k: 100 } code_type: CENTER_SIZE variance_encoded_in_target: true keep_top_k: 3 confidence_threshold: 0.01 } }
  runs:
    - inputs: {loc: [[1, 32], -0.3, 0.3, 580], conf: [[1, 8], 0, 1, 808], rois: {shape: [1, 1, 20], values: [0, 10, 12, 60, 70, 0, 14, 10, 66, 72, 0, 100, 20, 150, 90, 0, 30, 40, 190, 95]}}
      outputs: {y: [1, 1, 3, 7]}

xilinx-resize:
  oracle: Xilinx/Vitis-AI v2.0, models/AI-Model-Zoo/caffe-xilinx
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 2, 5, 7] } } }
    layer { name: "nearest" type: "DeephiResize" bottom: "x" top: "nearest" deephi_resize_param { scale_h: 2 scale_w: 2 } }
    layer { name: "uneven" type: "DeephiResize" bottom: "x" top: "uneven" deephi_resize_param { new_height: 8 new_width: 21 } }
    layer { name: "bilinear" type: "DeephiResize" bottom: "x" top: "bilinear" deephi_resize_param { scale_h: 1.5 scale_w: 0.6 resize_type: BILINEAR } }
  runs:
    - inputs: {x: [[2, 2, 5, 7], -2, 2, 923]}
      outputs: {bilinear: [2, 2, 7, 4], nearest: [2, 2, 10, 14], uneven: [2, 2, 8, 21]}

xilinx-tiling:
  oracle: Xilinx/Vitis-AI v2.0, models/AI-Model-Zoo/caffe-xilinx
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 8, 4, 6] } } }
    layer { name: "deep" type: "GSTiling" bottom: "x" top: "deep" gs_tiling_param { stride: 2 } }
    layer { name: "wide" type: "GSTiling" bottom: "x" top: "wide" gs_tiling_param { stride: 2 reverse: true } }
    layer { name: "tiled" type: "Tiling" bottom: "x" top: "tiled" tiling_param { tile_dim: 2 } }
    layer { name: "reorg" type: "Reorg" bottom: "x" top: "reorg" reorg_param { stride: 2 } }
  runs:
    - inputs: {x: [[2, 8, 4, 6], -2, 2, 923]}
      outputs: {deep: [2, 32, 2, 3], reorg: [2, 32, 2, 3], tiled: [2, 2, 8, 12], wide: [2, 2, 8, 12]}

xilinx-relu6-and-batch-norm:
  oracle: Xilinx/Vitis-AI v2.0, models/AI-Model-Zoo/caffe-xilinx
  options: {fork: xilinx}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 3, 4, 5] } } }
    layer { name: "six" type: "ReLU6" bottom: "x" top: "six" relu_param { negative_slope: 0.1 } }
    layer { name: "y" type: "BatchNorm" bottom: "x" top: "y" batch_norm_param { scale_filler { value: 1 } bias_filler { value: 0 } } }
  weights: {y: [[[3], 0.5, 1, 300], [[3], 0.5, 1, 986], [[3], 0.5, 1, 480], [[3], 0.5, 1, 870], [[1], 0.5, 1, 293]]}
  runs:
    - inputs: {x: [[2, 3, 4, 5], -9, 9, 923]}
      outputs: {six: [2, 3, 4, 5], y: [2, 3, 4, 5]}
