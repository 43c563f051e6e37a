batch-reindex:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 4 dim: 3 dim: 2 } } }
    layer { name: "i" type: "Input" top: "i" input_param { shape { dim: 6 } } }
    layer { name: "y" type: "BatchReindex" bottom: "x" bottom: "i" top: "y" }
  runs:
    - inputs: {x: [[4, 3, 2], -2, 2, 923], i: {shape: [6], values: [3, 0, 0, 2, 1, 3]}}
      outputs: {y: [6, 3, 2]}

concat-axis-0:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 1 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Concat" bottom: "x" bottom: "b" top: "y" concat_param { axis: 0 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[1, 6, 9, 11], -2, 2, 681]}
      outputs: {y: [3, 6, 9, 11]}

concat-channels:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 2 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Concat" bottom: "x" bottom: "b" top: "y" concat_param {  } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 2, 9, 11], -2, 2, 681]}
      outputs: {y: [2, 8, 9, 11]}

concat-last:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 3 } } }
    layer { name: "y" type: "Concat" bottom: "x" bottom: "b" top: "y" concat_param { axis: -1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 6, 9, 3], -2, 2, 681]}
      outputs: {y: [2, 6, 9, 14]}

concat-legacy-dim:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 6 dim: 4 dim: 11 } } }
    layer { name: "y" type: "Concat" bottom: "x" bottom: "b" top: "y" concat_param { concat_dim: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 6, 4, 11], -2, 2, 681]}
      outputs: {y: [2, 6, 13, 11]}

concat-one-bottom:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Concat" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

crop-default:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 6 } } }
    layer { name: "y" type: "Crop" bottom: "x" bottom: "b" top: "y" crop_param {  } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 3, 5, 6], -2, 2, 681]}
      outputs: {y: [2, 6, 5, 6]}

crop-last:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 1 dim: 1 dim: 1 dim: 6 } } }
    layer { name: "y" type: "Crop" bottom: "x" bottom: "b" top: "y" crop_param { axis: -1 offset: 4 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[1, 1, 1, 6], -2, 2, 681]}
      outputs: {y: [2, 6, 9, 6]}

crop-offset:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 6 } } }
    layer { name: "y" type: "Crop" bottom: "x" bottom: "b" top: "y" crop_param { axis: 2 offset: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 3, 5, 6], -2, 2, 681]}
      outputs: {y: [2, 6, 5, 6]}

crop-offsets:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 6 } } }
    layer { name: "y" type: "Crop" bottom: "x" bottom: "b" top: "y" crop_param { axis: 1 offset: 1 offset: 0 offset: 3 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 3, 5, 6], -2, 2, 681]}
      outputs: {y: [2, 3, 5, 6]}

filter:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 4 dim: 3 dim: 2 dim: 2 } } }
    layer { name: "keep" type: "Input" top: "keep" input_param { shape { dim: 4 dim: 1 dim: 1 dim: 1 } } }
    layer { name: "y" type: "Filter" bottom: "x" bottom: "keep" top: "y" }
  runs:
    - inputs: {x: [[4, 3, 2, 2], -2, 2, 923], keep: {shape: [4, 1, 1, 1], values: [1, 0, 2, 1]}}
      outputs: {y: [3, 3, 2, 2]}

flatten-axis-2:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Flatten" bottom: "x" top: "y" flatten_param { axis: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 99]}

flatten-default:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Flatten" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 594]}

flatten-from-0:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Flatten" bottom: "x" top: "y" flatten_param { axis: 0 end_axis: -2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [108, 11]}

flatten-range:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Flatten" bottom: "x" top: "y" flatten_param { axis: 1 end_axis: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 54, 11]}

reshape-axis:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reshape" bottom: "x" top: "y" reshape_param { shape { dim: -1 } axis: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 99]}

reshape-axis-minus-1:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reshape" bottom: "x" top: "y" reshape_param { shape { dim: 1 dim: 1 } axis: -1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11, 1, 1]}

reshape-axis-minus-2:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reshape" bottom: "x" top: "y" reshape_param { shape { dim: 11 dim: 1 } axis: -2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11, 1]}

reshape-copy-dims:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reshape" bottom: "x" top: "y" reshape_param { shape { dim: 0 dim: 2 dim: -1 dim: 0 } } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 2, 27, 11]}

reshape-flat:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reshape" bottom: "x" top: "y" reshape_param { shape { dim: 0 dim: -1 } } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 594]}

reshape-insert:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reshape" bottom: "x" top: "y" reshape_param { shape { dim: 1 } axis: 1 num_axes: 0 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 1, 6, 9, 11]}

reshape-num-axes:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reshape" bottom: "x" top: "y" reshape_param { shape { dim: 2 dim: 3 } axis: 1 num_axes: 1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 2, 3, 9, 11]}

reshape-remove-axis:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 1 dim: 5 } } }
    layer { name: "y" type: "Reshape" bottom: "x" top: "y" reshape_param { shape { } axis: 1 num_axes: 1 } }
  runs:
    - inputs: {x: [[2, 1, 5], -2, 2, 923]}
      outputs: {y: [2, 5]}

reshape-zero-after-axis:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reshape" bottom: "x" top: "y" reshape_param { shape { dim: 0 dim: -1 } axis: 1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 99]}

reshape-zero-then-tail:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reshape" bottom: "x" top: "y" reshape_param { shape { dim: 1 dim: 0 dim: 6 } axis: 1 num_axes: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 1, 9, 6, 11]}

slice-even:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "a" type: "Slice" bottom: "x" top: "a" top: "b" top: "c" slice_param {  } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {a: [2, 2, 9, 11], b: [2, 2, 9, 11], c: [2, 2, 9, 11]}

slice-last:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "a" type: "Slice" bottom: "x" top: "a" top: "b" top: "c" slice_param { axis: -1 slice_point: 2 slice_point: 3 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {a: [2, 6, 9, 2], b: [2, 6, 9, 1], c: [2, 6, 9, 8]}

slice-legacy-dim:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "a" type: "Slice" bottom: "x" top: "a" top: "b" top: "c" slice_param { slice_dim: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {a: [2, 6, 3, 11], b: [2, 6, 3, 11], c: [2, 6, 3, 11]}

slice-points:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "a" type: "Slice" bottom: "x" top: "a" top: "b" top: "c" slice_param { slice_point: 1 slice_point: 4 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {a: [2, 1, 9, 11], b: [2, 3, 9, 11], c: [2, 2, 9, 11]}

slice-silence:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "a" type: "Slice" bottom: "x" top: "a" top: "b" }
    layer { name: "silence" type: "Silence" bottom: "b" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {a: [2, 3, 9, 11]}

split:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "a" type: "Split" bottom: "x" top: "a" top: "b" }
    layer { name: "y" type: "ReLU" bottom: "a" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {b: [2, 6, 9, 11], y: [2, 6, 9, 11]}

tile:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Tile" bottom: "x" top: "y" tile_param { tiles: 3 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 18, 9, 11]}

tile-last:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Tile" bottom: "x" top: "y" tile_param { axis: -1 tiles: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 22]}

permute-nhwc:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Permute" bottom: "x" top: "y" permute_param { order: 0 order: 2 order: 3 order: 1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 9, 11, 6]}

permute-partial:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Permute" bottom: "x" top: "y" permute_param { order: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [9, 2, 6, 11]}

reorg:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 8 dim: 6 dim: 10 } } }
    layer { name: "y" type: "Reorg" bottom: "x" top: "y" reorg_param { stride: 2 } }
  runs:
    - inputs: {x: [[2, 8, 6, 10], -2, 2, 923]}
      outputs: {y: [2, 32, 3, 5]}

reorg-reverse:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 8 dim: 3 dim: 5 } } }
    layer { name: "y" type: "Reorg" bottom: "x" top: "y" reorg_param { stride: 2 reverse: true } }
  runs:
    - inputs: {x: [[2, 8, 3, 5], -2, 2, 923]}
      outputs: {y: [2, 2, 6, 10]}

reverse:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reverse" bottom: "x" top: "y" reverse_param { axis: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

shuffle-channel:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ShuffleChannel" bottom: "x" top: "y" shuffle_channel_param { group: 3 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

transpose:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Transpose" bottom: "x" top: "y" transpose_param { dim: 3 dim: 2 dim: 0 dim: 1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [11, 9, 2, 6]}
