triplet-l2-norm:
  oracle: worked out from the formula
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 2] } } }
    layer { name: "y" type: "Python" bottom: "x" top: "y" python_param { module: "triplet.l2norm_layer" layer: "L2NormLayer" } }
  runs:
    - inputs: {x: {shape: [2, 2], values: [3, -4, 0, 0]}}
      outputs: {y: {shape: [2, 2], values: [0.6, -0.8, 0, 0]}}

ordinal-decode:
  oracle: hufu6371/DORN, caffe/pylayer/ordinal_decode_layer.py, run on NumPy
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 9, 3, 4] } } }
    layer { name: "y" type: "Python" bottom: "x" top: "y" python_param { module: "ordinal_decode_layer" layer: "OrdinalDecodeLayer" } }
  runs:
    - inputs: {x: [[1, 9, 3, 4], -2, 2, 923]}
      outputs: {y: [1, 1, 3, 4]}

enet-spatial-dropout:
  oracle: TimoSaemann/caffe-enet, python/spatial_dropout.py, run on NumPy
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 3, 2, 2] } } }
    layer { name: "y" type: "Python" bottom: "x" top: "y" python_param { module: "spatial_dropout" layer: "SpatialDropoutLayer" param_str: "{'phase': 'TEST', 'p': '0.1'}" } }
  runs:
    - inputs: {x: [[2, 3, 2, 2], -2, 2, 923]}
      outputs: {y: [2, 3, 2, 2]}

rigid-motion:
  oracle: Huangying-Zhan/Depth-VO-Feat, caffe/python/pygeometry.py, run on NumPy
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [3, 6, 1, 1] } } }
    layer { name: "y" type: "Python" bottom: "x" top: "y" python_param { module: "pygeometry" layer: "SE3_Generator_KITTI" } }
  runs:
    - inputs: {x: [[3, 6, 1, 1], -2, 2, 923]}
      outputs: {y: [3, 1, 4, 4]}

rigid-motion-with-no-turn:
  oracle: Huangying-Zhan/Depth-VO-Feat, caffe/python/pygeometry.py, run on NumPy
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 6, 1, 1] } } }
    layer { name: "y" type: "Python" bottom: "x" top: "y" python_param { module: "pygeometry" layer: "SE3_Generator_KITTI" } }
  runs:
    - inputs: {x: {shape: [1, 6, 1, 1], values: [0, 0, 0, 1, 2, 3]}}
      outputs: {y: [1, 1, 4, 4]}

spatial-repeat:
  oracle: junyanz/interactive-deep-colorization, caffe_files/caffe_traininglayers.py, run on NumPy
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 3, 1, 1] } } }
    layer { name: "like" type: "Input" top: "like" input_param { shape { dim: [2, 1, 4, 5] } } }
    layer { name: "y" type: "Python" bottom: "x" bottom: "like" top: "y" python_param { module: "caffe_traininglayers" layer: "SpatialRepLayer" } }
  runs:
    - inputs: {x: [[2, 3, 1, 1], -2, 2, 923], like: [[2, 1, 4, 5], -2, 2, 779]}
      outputs: {y: [2, 3, 4, 5]}

mnc-masks:
  oracle: daijifeng001/MNC, lib/pylayer/mask_layer.py, run on NumPy
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [3, 441] } } }
    layer { name: "y" type: "Python" bottom: "x" top: "y" python_param { module: "pylayer.mask_layer" layer: "MaskLayer" } }
  runs:
    - inputs: {x: [[3, 441], -2, 2, 923]}
      outputs: {y: [3, 1, 21, 21]}

mnc-stage-bridge:
  oracle: daijifeng001/MNC, lib/pylayer/stage_bridge_layer.py, run on NumPy
  net: |
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: [6, 5] } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: [6, 12] } } }
    layer { name: "scores" type: "Input" top: "scores" input_param { shape { dim: [6, 3] } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: [1, 3] } } }
    layer { name: "y" type: "Python" bottom: "rois" bottom: "deltas" bottom: "scores" bottom: "im_info" top: "y" python_param { module: "pylayer.stage_bridge_layer" layer: "StageBridgeLayer" } }
  runs:
    - inputs: {rois: {shape: [6, 5], values: [0, 10, 12, 60, 70, 0, 14, 10, 66, 72, 0, 100, 20, 150, 90, 0, 30, 40, 190, 95, 0, 0, 0, 319, 239, 0, 12, 14, 62, 66]}, deltas: [[6, 12], -0.5, 0.5, 197], scores: [[6, 3], 0, 1, 566], im_info: {shape: [1, 3], values: [240, 320, 1.5]}}
      outputs: {y: [6, 5]}

affordance-detections:
  oracle: nqanh/affordance-net, lib/rpn/pred_to_proposal_layer.py, run on NumPy
  unbounded: true
  net: |
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: [6, 5] } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: [6, 16] } } }
    layer { name: "scores" type: "Input" top: "scores" input_param { shape { dim: [6, 4] } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: [1, 3] } } }
    layer { name: "scaled" type: "Python" bottom: "rois" bottom: "deltas" bottom: "scores" bottom: "im_info" top: "scaled" top: "score" top: "label" top: "boxes" python_param { module: "rpn.pred_to_proposal_layer" layer: "PredToProposalLayer" param_str: "'max_per_image': 5 \n'thresh': 0.2" } }
  runs:
    - inputs: {rois: {shape: [6, 5], values: [0, 10, 12, 60, 70, 0, 14, 10, 66, 72, 0, 100, 20, 150, 90, 0, 30, 40, 190, 95, 0, 0, 0, 319, 239, 0, 12, 14, 62, 66]}, deltas: [[6, 16], -0.1, 0.1, 197], scores: [[6, 4], 0, 1, 566], im_info: {shape: [1, 3], values: [240, 320, 1.5]}}
      outputs: {boxes: [5, 5], label: [5, 1], scaled: [5, 5], score: [5, 1]}

affordance-nothing-found:
  oracle: nqanh/affordance-net, lib/rpn/pred_to_proposal_layer.py, run on NumPy
  unbounded: true
  net: |
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: [6, 5] } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: [6, 16] } } }
    layer { name: "scores" type: "Input" top: "scores" input_param { shape { dim: [6, 4] } } }
    layer { name: "im_info" type: "Input" top: "im_info" input_param { shape { dim: [1, 3] } } }
    layer { name: "scaled" type: "Python" bottom: "rois" bottom: "deltas" bottom: "scores" bottom: "im_info" top: "scaled" top: "score" top: "label" top: "boxes" python_param { module: "rpn.pred_to_proposal_layer" layer: "PredToProposalLayer" param_str: "'max_per_image': 0 \n'thresh': 2" } }
  runs:
    - inputs: {rois: {shape: [6, 5], values: [0, 10, 12, 60, 70, 0, 14, 10, 66, 72, 0, 100, 20, 150, 90, 0, 30, 40, 190, 95, 0, 0, 0, 319, 239, 0, 12, 14, 62, 66]}, deltas: [[6, 16], -0.1, 0.1, 197], scores: [[6, 4], 0, 1, 566], im_info: {shape: [1, 3], values: [240, 320, 1.5]}}
      outputs: {boxes: [1, 5], label: [1, 1], scaled: [1, 5], score: [1, 1]}

fpn-rois-by-level-unfilled:
  oracle: unsky/FPN, lib/rpn/as_rois_mrcnn.py, run on NumPy
  unbounded: true
  net: |
    layer { name: "rois" type: "Input" top: "rois" input_param { shape { dim: [6, 5] } } }
    layer { name: "all" type: "Python" bottom: "rois" top: "all" top: "p2" top: "p3" top: "p4" top: "p5" python_param { module: "rpn.as_rois_mrcnn" layer: "As_rois_MergeRcnnLayer" } }
  runs:
    - inputs: {rois: {shape: [6, 5], values: [0, 10, 12, 60, 70, 0, 14, 10, 66, 72, 0, 100, 20, 150, 90, 0, 30, 40, 190, 95, 0, 0, 0, 319, 239, 0, 12, 14, 62, 66]}}
      outputs: {all: [14, 5], p2: [5, 5], p3: [4, 5], p4: [1, 5], p5: [4, 5]}

joint-regions:
  oracle: xinghaochen/Pose-REN, src/libs/python_layers/py_generate_roi_layer.py, run on NumPy
  net: |
    layer { name: "pose" type: "Input" top: "pose" input_param { shape { dim: [3, 6] } } }
    layer { name: "y" type: "Python" bottom: "pose" top: "y" python_param { module: "python_layers.py_generate_roi_layer" layer: "PyGenerateROILayer" param_str: "{'img_w': 96, 'roi_h': 4, 'spatial_mul': 8, 'roi_w': 6, 'joint_idx': 1, 'img_h': 80}" } }
  runs:
    - inputs: {pose: {shape: [3, 6], values: [0, 0, 0, 0.1, -0.2, 0, 0, 0, 0, -0.9, 0.9, 0, 0, 0, 0, 0.95, -0.6, 0]}}
      outputs: {y: [3, 5]}
