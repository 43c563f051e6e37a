pool-ave-ceil:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 10 dim: 12 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 3 stride: 2 } }
  runs:
    - inputs: {x: [[2, 3, 10, 12], -2, 2, 923]}
      outputs: {y: [2, 3, 5, 6]}

pool-ave-global:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE global_pooling: true } }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {y: [2, 3, 1, 1]}

pool-ave-hw:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 8 dim: 9 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_h: 3 kernel_w: 2 stride_h: 2 stride_w: 1 pad_h: 1 pad_w: 0 } }
  runs:
    - inputs: {x: [[2, 3, 8, 9], -2, 2, 923]}
      outputs: {y: [2, 3, 5, 8]}

pool-ave-kernel-over-input:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 6 dim: 6 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 7 stride: 2 } }
  runs:
    - inputs: {x: [[2, 3, 6, 6], -2, 2, 923]}
      outputs: {y: [2, 3, 1, 1]}

pool-ave-last-window-clip:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 7 dim: 9 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 2 stride: 2 pad: 1 } }
  runs:
    - inputs: {x: [[2, 3, 7, 9], -2, 2, 923]}
      outputs: {y: [2, 3, 4, 5]}

pool-ave-pad:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 7 dim: 8 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 3 stride: 1 pad: 1 } }
  runs:
    - inputs: {x: [[2, 3, 7, 8], -2, 2, 923]}
      outputs: {y: [2, 3, 7, 8]}

pool-ave-pad-ceil:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 8 dim: 10 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 3 stride: 2 pad: 1 } }
  runs:
    - inputs: {x: [[2, 3, 8, 10], -2, 2, 923]}
      outputs: {y: [2, 3, 5, 6]}

pool-ave-stride-over-kernel:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 10 dim: 11 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 2 stride: 3 } }
  runs:
    - inputs: {x: [[2, 3, 10, 11], -2, 2, 923]}
      outputs: {y: [2, 3, 4, 4]}

pool-ave-wide-pad:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 3 dim: 9 dim: 10 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 5 stride: 3 pad: 3 } }
  runs:
    - inputs: {x: [[1, 3, 9, 10], -2, 2, 923]}
      outputs: {y: [1, 3, 4, 5]}

pool-max-ceil:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 10 dim: 12 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 3 stride: 2 } }
  runs:
    - inputs: {x: [[2, 3, 10, 12], -2, 2, 923]}
      outputs: {y: [2, 3, 5, 6]}

pool-max-global:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX global_pooling: true } }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {y: [2, 3, 1, 1]}

pool-max-hw:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 8 dim: 9 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_h: 3 kernel_w: 2 stride_h: 2 stride_w: 1 pad_h: 1 pad_w: 0 } }
  runs:
    - inputs: {x: [[2, 3, 8, 9], -2, 2, 923]}
      outputs: {y: [2, 3, 5, 8]}

pool-max-kernel-over-input:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 6 dim: 6 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 7 stride: 2 } }
  runs:
    - inputs: {x: [[2, 3, 6, 6], -2, 2, 923]}
      outputs: {y: [2, 3, 1, 1]}

pool-max-last-window-clip:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 7 dim: 9 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 2 stride: 2 pad: 1 } }
  runs:
    - inputs: {x: [[2, 3, 7, 9], -2, 2, 923]}
      outputs: {y: [2, 3, 4, 5]}

pool-max-mask:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 7 dim: 8 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" top: "mask" pooling_param { pool: MAX kernel_size: 2 stride: 2 } }
  runs:
    - inputs: {x: [[2, 3, 7, 8], -2, 2, 923]}
      outputs: {mask: [2, 3, 4, 4], y: [2, 3, 4, 4]}

pool-max-negative-input:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 8 dim: 8 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 3 stride: 2 pad: 1 } }
  runs:
    - inputs: {x: [[1, 2, 8, 8], -9, -1, 923]}
      outputs: {y: [1, 2, 5, 5]}

pool-max-pad:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 7 dim: 8 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 3 stride: 1 pad: 1 } }
  runs:
    - inputs: {x: [[2, 3, 7, 8], -2, 2, 923]}
      outputs: {y: [2, 3, 7, 8]}

pool-max-pad-ceil:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 8 dim: 10 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 3 stride: 2 pad: 1 } }
  runs:
    - inputs: {x: [[2, 3, 8, 10], -2, 2, 923]}
      outputs: {y: [2, 3, 5, 6]}

pool-max-stride-over-kernel:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 10 dim: 11 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 2 stride: 3 } }
  runs:
    - inputs: {x: [[2, 3, 10, 11], -2, 2, 923]}
      outputs: {y: [2, 3, 4, 4]}

pool-max-wide-pad:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 3 dim: 9 dim: 10 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 5 stride: 3 pad: 3 } }
  runs:
    - inputs: {x: [[1, 3, 9, 10], -2, 2, 923]}
      outputs: {y: [1, 3, 4, 5]}

pool-numeric-enum:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: 1 kernel_size: 2 stride: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 5, 6]}

spp-ave:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 13 dim: 10 } } }
    layer { name: "y" type: "SPP" bottom: "x" top: "y" spp_param { pyramid_height: 3 pool: AVE } }
  runs:
    - inputs: {x: [[2, 3, 13, 10], -2, 2, 923]}
      outputs: {y: [2, 63]}

spp-max:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 13 dim: 10 } } }
    layer { name: "y" type: "SPP" bottom: "x" top: "y" spp_param { pyramid_height: 3 pool: MAX } }
  runs:
    - inputs: {x: [[2, 3, 13, 10], -2, 2, 923]}
      outputs: {y: [2, 63]}

spp-one-level:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "SPP" bottom: "x" top: "y" spp_param { pyramid_height: 1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 1, 1]}

pool-ceil-mode-false:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 12 dim: 14 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 3 stride: 2 pad: 1 ceil_mode: false } }
  runs:
    - inputs: {x: [[2, 3, 12, 14], -2, 2, 923]}
      outputs: {y: [2, 3, 6, 7]}

pool-round-mode-floor:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 12 dim: 14 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 3 stride: 2 round_mode: FLOOR } }
  runs:
    - inputs: {x: [[2, 3, 12, 14], -2, 2, 923]}
      outputs: {y: [2, 3, 5, 6]}

unpool-odd-size:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 9 dim: 11 } } }
    layer { name: "p" type: "Pooling" bottom: "x" top: "p" top: "mask" pooling_param { pool: MAX kernel_size: 2 stride: 2 } }
    layer { name: "c" type: "Convolution" bottom: "p" top: "c" convolution_param { num_output: 3 kernel_size: 3 pad: 1 } }
    layer { name: "y" type: "Upsample" bottom: "c" bottom: "mask" top: "y" upsample_param { upsample_h: 9 upsample_w: 11 } }
  weights:
    c: [[[3, 3, 3, 3], -0.268659, 0.268659, 79274], [[3], -0.3, 0.3, 12732]]
  runs:
    - inputs: {x: [[2, 3, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 3, 9, 11]}

unpool-pad-out:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 9 dim: 10 } } }
    layer { name: "p" type: "Pooling" bottom: "x" top: "p" top: "mask" pooling_param { pool: MAX kernel_size: 2 stride: 2 } }
    layer { name: "c" type: "Convolution" bottom: "p" top: "c" convolution_param { num_output: 3 kernel_size: 3 pad: 1 } }
    layer { name: "y" type: "Upsample" bottom: "c" bottom: "mask" top: "y" upsample_param { scale: 2 pad_out_h: true } }
  weights:
    c: [[[3, 3, 3, 3], -0.264649, 0.264649, 79274], [[3], -0.3, 0.3, 12732]]
  runs:
    - inputs: {x: [[2, 3, 9, 10], -2, 2, 923]}
      outputs: {y: [2, 3, 9, 10]}

unpool-scale:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 8 dim: 10 } } }
    layer { name: "p" type: "Pooling" bottom: "x" top: "p" top: "mask" pooling_param { pool: MAX kernel_size: 2 stride: 2 } }
    layer { name: "c" type: "Convolution" bottom: "p" top: "c" convolution_param { num_output: 3 kernel_size: 3 pad: 1 } }
    layer { name: "y" type: "Upsample" bottom: "c" bottom: "mask" top: "y" upsample_param { scale: 2 } }
  weights:
    c: [[[3, 3, 3, 3], -0.259813, 0.259813, 79274], [[3], -0.3, 0.3, 12732]]
  runs:
    - inputs: {x: [[2, 3, 8, 10], -2, 2, 923]}
      outputs: {y: [2, 3, 8, 10]}

pool-ave-window-outside:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 5 dim: 9 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 2 stride: 6 } }
  runs:
    - inputs: {x: [[1, 2, 5, 9], -2, 2, 33923]}
      outputs: {y: [1, 2, 2, 3]}

pool-ave-padded-on-one-axis:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 8 dim: 9 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_h: 3 kernel_w: 2 stride_h: 2 stride_w: 3 pad_h: 1 pad_w: 0 } }
  runs:
    - inputs: {x: [[1, 2, 8, 9], -2, 2, 33923]}
      outputs: {y: [1, 2, 5, 3]}

pool-global-mask:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 4 dim: 5 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" top: "mask" pooling_param { global_pooling: true } }
  runs:
    - inputs: {x: [[2, 3, 4, 5], -2, 2, 33923]}
      outputs: {mask: [2, 3, 1, 1], y: [2, 3, 1, 1]}

pool-ave-padded-by-height:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 6 dim: 7 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: AVE kernel_size: 3 pad_h: 1 pad_w: 0 } }
  runs:
    - inputs: {x: [[1, 2, 6, 7], -2, 2, 33923]}
      outputs: {y: [1, 2, 6, 5]}
