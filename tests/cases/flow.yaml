channel-norm:
  oracle: lmb-freiburg/flownet2@b92e198b56b0, src/caffe/layers/channel_norm_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "ChannelNorm" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {y: [2, 1, 5, 7]}

correlation-1d:
  oracle: lmb-freiburg/flownet2@b92e198b56b0, src/caffe/layers/correlation_layer1d.cu (CUDA code run on a CPU)
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: 2 dim: 5 dim: 7 dim: 9 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 5 dim: 7 dim: 9 } } }
    layer { name: "both" type: "Correlation1D" bottom: "a" bottom: "b" top: "both" correlation_param { pad: 4 kernel_size: 1 max_displacement: 4 stride_1: 1 stride_2: 1 } }
    layer { name: "right" type: "Correlation1D" bottom: "a" bottom: "b" top: "right" correlation_param { pad: 4 kernel_size: 1 max_displacement: 4 stride_2: 2 single_direction: 1 } }
  runs:
    - inputs: {a: [[2, 5, 7, 9], -2, 2, 907], b: [[2, 5, 7, 9], -2, 2, 681]}
      outputs: {both: [2, 9, 7, 9], right: [2, 3, 7, 9]}

correlation-kernel:
  oracle: lmb-freiburg/flownet2@b92e198b56b0, src/caffe/layers/correlation_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: 2 dim: 5 dim: 7 dim: 9 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 5 dim: 7 dim: 9 } } }
    layer { name: "y" type: "Correlation" bottom: "a" bottom: "b" top: "y" correlation_param { kernel_size: 3 max_displacement: 1 } }
    layer { name: "difference" type: "Correlation" bottom: "a" bottom: "b" top: "difference" correlation_param { pad: 2 kernel_size: 3 max_displacement: 2 stride_1: 2 correlation_type: SUBTRACT } }
    layer { name: "do_abs" type: "Correlation" bottom: "a" bottom: "b" top: "do_abs" correlation_param { kernel_size: 1 max_displacement: 1 do_abs: true } }
  runs:
    - inputs: {a: [[2, 5, 7, 9], -2, 2, 907], b: [[2, 5, 7, 9], -2, 2, 681]}
      outputs: {difference: [2, 25, 3, 4], do_abs: [2, 9, 5, 7], y: [2, 9, 3, 5]}

correlation-pwc:
  oracle: lmb-freiburg/flownet2@b92e198b56b0, src/caffe/layers/correlation_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: 2 dim: 37 dim: 5 dim: 7 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 37 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Correlation" bottom: "a" bottom: "b" top: "y" correlation_param { pad: 4 kernel_size: 1 max_displacement: 4 stride_1: 1 stride_2: 1 } }
  runs:
    - inputs: {a: [[2, 37, 5, 7], -2, 2, 907], b: [[2, 37, 5, 7], -2, 2, 681]}
      outputs: {y: [2, 81, 5, 7]}

downsample:
  oracle: twhui/LiteFlowNet@e7d6c43b3e5d, src/caffe/layers/downsample_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 12 dim: 17 } } }
    layer { name: "like" type: "Input" top: "like" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 6 } } }
    layer { name: "y" type: "Downsample" bottom: "x" bottom: "like" top: "y" }
    layer { name: "sized" type: "Downsample" bottom: "x" top: "sized" downsample_param { top_height: 6 top_width: 9 } }
  runs:
    - inputs: {x: [[2, 3, 12, 17], -2, 2, 923], like: [[2, 1, 5, 6], -2, 2, 779]}
      outputs: {sized: [2, 3, 6, 9], y: [2, 3, 5, 6]}

eltwise-one-bottom:
  oracle: lmb-freiburg/flownet2@b92e198b56b0, src/caffe/layers/eltwise_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Eltwise" bottom: "x" top: "y" eltwise_param { operation: SUM coeff: 0.625 } }
    layer { name: "same" type: "Eltwise" bottom: "x" top: "same" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {same: [2, 3, 5, 7], y: [2, 3, 5, 7]}

exp-max:
  oracle: twhui/LiteFlowNet@e7d6c43b3e5d, src/caffe/layers/expmax_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 9 dim: 5 dim: 7 } } }
    layer { name: "y" type: "ExpMax" bottom: "x" top: "y" }
    layer { name: "scaled" type: "ExpMax" bottom: "x" top: "scaled" expmax_param { base: 2 scale: 0.5 shift: 1.5 } }
  runs:
    - inputs: {x: [[1, 9, 5, 7], -2, 2, 923]}
      outputs: {scaled: [1, 9, 5, 7], y: [1, 9, 5, 7]}

flow-warp:
  oracle: lmb-freiburg/flownet2@b92e198b56b0, src/caffe/layers/flow_warp_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "flow" type: "Input" top: "flow" input_param { shape { dim: 2 dim: 2 dim: 5 dim: 7 } } }
    layer { name: "y" type: "FlowWarp" bottom: "x" bottom: "flow" top: "y" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923], flow: [[2, 2, 5, 7], -1.5, 1.5, 520]}
      outputs: {y: [2, 3, 5, 7]}
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 924], flow: [[2, 2, 5, 7], -1, 2, 521, floor]}
      outputs: {y: [2, 3, 5, 7]}

grid:
  oracle: twhui/LiteFlowNet@e7d6c43b3e5d, src/caffe/layers/grid_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Grid" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {y: [2, 2, 5, 7]}

neg-square:
  oracle: twhui/LiteFlowNet@e7d6c43b3e5d, src/caffe/layers/negsquare_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "NegSquare" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {y: [2, 3, 5, 7]}

resample-cubic-two-bottoms:
  oracle: lmb-freiburg/flownet2@b92e198b56b0, src/caffe/layers/resample_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 9 dim: 11 } } }
    layer { name: "like" type: "Input" top: "like" input_param { shape { dim: 2 dim: 1 dim: 13 dim: 17 } } }
    layer { name: "up" type: "Resample" bottom: "x" bottom: "like" top: "up" resample_param { type: CUBIC } }
    layer { name: "down" type: "Resample" bottom: "x" top: "down" resample_param { width: 5 height: 4 type: CUBIC } }
  runs:
    - inputs: {x: [[2, 3, 9, 11], -2, 2, 923], like: [[2, 1, 13, 17], -2, 2, 779]}
      outputs: {down: [2, 3, 4, 5], up: [2, 3, 13, 17]}

resample-linear:
  oracle: lmb-freiburg/flownet2@b92e198b56b0, src/caffe/layers/resample_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 9 dim: 11 } } }
    layer { name: "up" type: "Resample" bottom: "x" top: "up" resample_param { width: 16 height: 12 type: LINEAR antialias: true } }
    layer { name: "down" type: "Resample" bottom: "x" top: "down" resample_param { width: 4 height: 5 } }
    layer { name: "aliased" type: "Resample" bottom: "x" top: "aliased" resample_param { width: 4 height: 5 antialias: false } }
    layer { name: "mixed" type: "Resample" bottom: "x" top: "mixed" resample_param { width: 14 height: 6 } }
  runs:
    - inputs: {x: [[2, 3, 9, 11], -2, 2, 923]}
      outputs: {aliased: [2, 3, 5, 4], down: [2, 3, 5, 4], mixed: [2, 3, 6, 14], up: [2, 3, 12, 16]}

resample-nearest:
  oracle: lmb-freiburg/flownet2@b92e198b56b0, src/caffe/layers/resample_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 6 dim: 9 } } }
    layer { name: "up" type: "Resample" bottom: "x" top: "up" resample_param { width: 18 height: 12 type: NEAREST antialias: false } }
    layer { name: "down" type: "Resample" bottom: "x" top: "down" resample_param { width: 6 height: 4 type: NEAREST } }
    layer { name: "uneven" type: "Resample" bottom: "x" top: "uneven" resample_param { width: 11 height: 9 type: NEAREST } }
  runs:
    - inputs: {x: [[2, 3, 6, 9], -2, 2, 923]}
      outputs: {down: [2, 3, 4, 6], uneven: [2, 3, 9, 11], up: [2, 3, 12, 18]}

warp-liteflownet:
  oracle: twhui/LiteFlowNet@e7d6c43b3e5d, src/caffe/layers/warp_layer.cpp
  options: {set: [Warp.dialect=liteflownet]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "at" type: "Input" top: "at" input_param { shape { dim: 2 dim: 2 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Warp" bottom: "x" bottom: "at" top: "y" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923], at: [[2, 2, 5, 7], -1.5, 6.5, 356]}
      outputs: {y: [2, 3, 5, 7]}

warp-liteflownet-grid:
  oracle: twhui/LiteFlowNet@e7d6c43b3e5d, src/caffe/layers/warp_layer.cpp, src/caffe/layers/grid_layer.cpp
  options: {set: [Warp.dialect=liteflownet]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "flow" type: "Input" top: "flow" input_param { shape { dim: 2 dim: 2 dim: 5 dim: 7 } } }
    layer { name: "grid" type: "Grid" bottom: "flow" top: "grid" }
    layer { name: "at" type: "Eltwise" bottom: "flow" bottom: "grid" top: "at" }
    layer { name: "y" type: "Warp" bottom: "x" bottom: "at" top: "y" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923], flow: [[2, 2, 5, 7], -1.5, 1.5, 520]}
      outputs: {y: [2, 3, 5, 7]}
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 924], flow: [[2, 2, 5, 7], -1, 2, 521, floor]}
      outputs: {y: [2, 3, 5, 7]}

warp-pwc:
  oracle: NVlabs/PWC-Net@07df6eb8b22b, Caffe/warping_code/warp_layer.cu (CUDA code run on a CPU)
  options: {set: [Warp.dialect=pwc-net]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "flow" type: "Input" top: "flow" input_param { shape { dim: 2 dim: 2 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Warp" bottom: "x" bottom: "flow" top: "y" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923], flow: [[2, 2, 5, 7], -1.5, 1.5, 520]}
      outputs: {y: [2, 3, 5, 7]}
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 924], flow: [[2, 2, 5, 7], -1, 2, 521, floor]}
      outputs: {y: [2, 3, 5, 7]}

flownet-mean-and-accum:
  oracle: foss-for-synopsys-dwc-arc-processors/synopsys-caffe@977ba36a
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 6, 4, 5] } } }
    layer { name: "small" type: "Input" top: "small" input_param { shape { dim: [2, 1, 3, 2] } } }
    layer { name: "centred" type: "Mean" bottom: "x" top: "centred" mean_param { operation: SUBTRACT value: [1, 2, 3] mean_scale: 0.5 input_scale: 2 output_scale: 3 } }
    layer { name: "joined" type: "Accum" bottom: "x" bottom: "small" top: "joined" accum_param { size_divisible_by: 3 } }
    layer { name: "like" type: "Accum" bottom: "small" bottom: "x" top: "like" accum_param { have_reference: true } }
  runs:
    - inputs: {x: [[2, 6, 4, 5], -2, 2, 923], small: [[2, 1, 3, 2], -2, 2, 179]}
      outputs: {centred: [2, 6, 4, 5], joined: [2, 7, 6, 6], like: [2, 1, 4, 5]}

correlation-1d-leftwards:
  oracle: worked out from the formula
  net: |
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: [1, 1, 1, 3] } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: [1, 1, 1, 3] } } }
    layer { name: "y" type: "Correlation1D" bottom: "a" bottom: "b" top: "y" correlation_param { pad: 1 kernel_size: 1 max_displacement: 1 single_direction: -1 } }
  runs:
    - inputs: {a: {shape: [1, 1, 1, 3], values: [1, 2, 3]}, b: {shape: [1, 1, 1, 3], values: [10, 100, 1000]}}
      outputs: {y: {shape: [1, 2, 1, 3], values: [0, 0, 30, 0, 20, 300]}}

flownet-data-augmentation:
  oracle: worked out from the formula
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 1, 2, 2] } } }
    layer { name: "y" type: "DataAugmentation" bottom: "x" top: "y" augmentation_param { augment_during_test: true recompute_mean: 1000 mean_per_pixel: false crop_width: 2 crop_height: 2 } }
  weights: {y: [{shape: [1, 1, 1, 1], values: [5000]}, [[1, 1, 3, 3], 0, 1, 1], {shape: [1, 1, 1, 1], values: [1]}]}
  runs:
    - inputs: {x: {shape: [1, 1, 2, 2], values: [0, 20, 40, 60]}}
      outputs: {y: {shape: [1, 1, 2, 2], values: [-1, 18, 37, 56]}}
