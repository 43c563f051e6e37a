absval:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "AbsVal" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bnll:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BNLL" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bnll-large:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BNLL" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -200, 200, 923]}
      outputs: {y: [2, 6, 9, 11]}

dropout:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Dropout" bottom: "x" top: "y" dropout_param { dropout_ratio: 0.3 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

elu:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ELU" bottom: "x" top: "y" elu_param { alpha: 0.4 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

prelu:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "PReLU" bottom: "x" top: "y" }
  weights:
    y: [[[6], 0.05, 0.4, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

prelu-2d:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 7 } } }
    layer { name: "y" type: "PReLU" bottom: "x" top: "y" }
  weights:
    y: [[[7], 0.05, 0.4, 300]]
  runs:
    - inputs: {x: [[3, 7], -2, 2, 923]}
      outputs: {y: [3, 7]}

prelu-3d:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 5 dim: 5 } } }
    layer { name: "y" type: "PReLU" bottom: "x" top: "y" }
  weights:
    y: [[[5], 0.05, 0.4, 300]]
  runs:
    - inputs: {x: [[2, 5, 5], -2, 2, 923]}
      outputs: {y: [2, 5, 5]}

prelu-shared:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "PReLU" bottom: "x" top: "y" prelu_param { channel_shared: true } }
  weights:
    y: [[[], 0.05, 0.4, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

relu:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ReLU" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

relu-leaky:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ReLU" bottom: "x" top: "y" relu_param { negative_slope: 0.1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

relu-negative-slope:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ReLU" bottom: "x" top: "y" relu_param { negative_slope: -1.5 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

sigmoid:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Sigmoid" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

tanh:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "TanH" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

threshold:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Threshold" bottom: "x" top: "y" threshold_param { threshold: 0.5 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

clip:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Clip" bottom: "x" top: "y" clip_param { min: -0.5 max: 1.25 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

dropout-unscaled-in-training:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Dropout" bottom: "x" top: "y" dropout_param { dropout_ratio: 0.3 scale_train: false } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

hardsigmoid:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "HardSigmoid" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -8, 8, 923]}
      outputs: {y: [2, 6, 9, 11]}

hardswish:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "HardSwish" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -8, 8, 923]}
      outputs: {y: [2, 6, 9, 11]}

mish:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Mish" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -30, 30, 923]}
      outputs: {y: [2, 6, 9, 11]}

relu6:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ReLU6" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -8, 8, 923]}
      outputs: {y: [2, 6, 9, 11]}

swish:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Swish" bottom: "x" top: "y" swish_param { beta: 1.7 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}
