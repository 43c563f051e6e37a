argmax-axis:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ArgMax" bottom: "x" top: "y" argmax_param { axis: 1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 1, 9, 11]}

argmax-axis-top-k:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ArgMax" bottom: "x" top: "y" argmax_param { axis: -1 top_k: 3 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 3]}

argmax-axis-values:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ArgMax" bottom: "x" top: "y" argmax_param { axis: 1 top_k: 2 out_max_val: true } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 2, 9, 11]}

argmax-flat:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ArgMax" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 1, 1, 1]}

argmax-ties:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 6 dim: 6 } } }
    layer { name: "r" type: "ReLU" bottom: "x" top: "r" }
    layer { name: "y" type: "ArgMax" bottom: "r" top: "y" argmax_param { axis: 1 } }
  runs:
    - inputs: {x: [[1, 2, 6, 6], -2, 2, 923]}
      outputs: {y: [1, 1, 6, 6]}

argmax-top-k:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 10 } } }
    layer { name: "y" type: "ArgMax" bottom: "x" top: "y" argmax_param { top_k: 3 } }
  runs:
    - inputs: {x: [[3, 10], -2, 2, 923]}
      outputs: {y: [3, 1, 3]}

argmax-values:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "ArgMax" bottom: "x" top: "y" argmax_param { top_k: 2 out_max_val: true } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 2, 2, 1]}

bias-channel:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Bias" bottom: "x" top: "y" }
  weights:
    y: [[[6], -1.0, 1.0, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bias-last-axis:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Bias" bottom: "x" top: "y" bias_param { axis: -1 } }
  weights:
    y: [[[11], -1.0, 1.0, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bias-scalar:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Bias" bottom: "x" top: "y" bias_param { num_axes: 0 } }
  weights:
    y: [[[], -1.0, 1.0, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bias-to-the-end:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Bias" bottom: "x" top: "y" bias_param { axis: 2 num_axes: -1 } }
  weights:
    y: [[[9, 11], -1.0, 1.0, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bias-two-axes:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Bias" bottom: "x" top: "y" bias_param { axis: 1 num_axes: 2 } }
  weights:
    y: [[[6, 9], -1.0, 1.0, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bias-two-bottoms:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "s" type: "Input" top: "s" input_param { shape { dim: 2 dim: 6 } } }
    layer { name: "y" type: "Bias" bottom: "x" bottom: "s" top: "y" bias_param { axis: 0 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], s: [[2, 6], -2, 2, 339]}
      outputs: {y: [2, 6, 9, 11]}

bias-two-bottoms-inner:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "s" type: "Input" top: "s" input_param { shape { dim: 6 dim: 9 } } }
    layer { name: "y" type: "Bias" bottom: "x" bottom: "s" top: "y" bias_param { axis: 1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], s: [[6, 9], -2, 2, 339]}
      outputs: {y: [2, 6, 9, 11]}

eltwise-coeff:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "c" type: "Input" top: "c" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Eltwise" bottom: "x" bottom: "b" bottom: "c" top: "y" eltwise_param { coeff: 1 coeff: -1 coeff: 0.25 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 6, 9, 11], -2, 2, 681], c: [[2, 6, 9, 11], -2, 2, 655]}
      outputs: {y: [2, 6, 9, 11]}

eltwise-max:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "c" type: "Input" top: "c" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Eltwise" bottom: "x" bottom: "b" bottom: "c" top: "y" eltwise_param { operation: MAX } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 6, 9, 11], -2, 2, 681], c: [[2, 6, 9, 11], -2, 2, 655]}
      outputs: {y: [2, 6, 9, 11]}

eltwise-prod:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "c" type: "Input" top: "c" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Eltwise" bottom: "x" bottom: "b" bottom: "c" top: "y" eltwise_param { operation: PROD } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 6, 9, 11], -2, 2, 681], c: [[2, 6, 9, 11], -2, 2, 655]}
      outputs: {y: [2, 6, 9, 11]}

eltwise-same-bottom-twice:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Eltwise" bottom: "x" bottom: "x" top: "y" eltwise_param { operation: PROD } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

eltwise-sum:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "b" type: "Input" top: "b" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "c" type: "Input" top: "c" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Eltwise" bottom: "x" bottom: "b" bottom: "c" top: "y" eltwise_param {  } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], b: [[2, 6, 9, 11], -2, 2, 681], c: [[2, 6, 9, 11], -2, 2, 655]}
      outputs: {y: [2, 6, 9, 11]}

exp:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Exp" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

exp-base:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Exp" bottom: "x" top: "y" exp_param { base: 2 scale: 0.5 shift: 1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

log:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Log" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], 0.1, 3, 923]}
      outputs: {y: [2, 6, 9, 11]}

log-base:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Log" bottom: "x" top: "y" log_param { base: 10 scale: 2 shift: 1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], 0.1, 3, 923]}
      outputs: {y: [2, 6, 9, 11]}

power-affine:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Power" bottom: "x" top: "y" power_param { scale: -3 shift: 1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

power-root:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Power" bottom: "x" top: "y" power_param { power: -0.5 shift: 0.2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], 0.1, 3, 923]}
      outputs: {y: [2, 6, 9, 11]}

power-square:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Power" bottom: "x" top: "y" power_param { power: 2 scale: 0.5 shift: -1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

power-zero:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Power" bottom: "x" top: "y" power_param { power: 0 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

power-zero-scale:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Power" bottom: "x" top: "y" power_param { power: 2 scale: 0 shift: 3 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

reduction-asum-coeff:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reduction" bottom: "x" top: "y" reduction_param { operation: ASUM axis: 1 coeff: -0.5 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2]}

reduction-mean-axis:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reduction" bottom: "x" top: "y" reduction_param { operation: MEAN axis: 2 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6]}

reduction-sum:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reduction" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: []}

reduction-sumsq-last:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Reduction" bottom: "x" top: "y" reduction_param { operation: SUMSQ axis: -1 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9]}

scale-channel:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Scale" bottom: "x" top: "y" }
  weights:
    y: [[[6], 0.6, 1.4, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

scale-last-axis:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Scale" bottom: "x" top: "y" scale_param { axis: -1 bias_term: true } }
  weights:
    y: [[[11], 0.6, 1.4, 300], [[11], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

scale-scalar:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Scale" bottom: "x" top: "y" scale_param { num_axes: 0 bias_term: true } }
  weights:
    y: [[[], 0.6, 1.4, 300], [[], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

scale-to-the-end:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Scale" bottom: "x" top: "y" scale_param { axis: 2 num_axes: -1 bias_term: true } }
  weights:
    y: [[[9, 11], 0.6, 1.4, 300], [[9, 11], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

scale-two-axes:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Scale" bottom: "x" top: "y" scale_param { axis: 1 num_axes: 2 bias_term: true } }
  weights:
    y: [[[6, 9], 0.6, 1.4, 300], [[6, 9], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

scale-two-bottoms:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "s" type: "Input" top: "s" input_param { shape { dim: 2 dim: 6 } } }
    layer { name: "y" type: "Scale" bottom: "x" bottom: "s" top: "y" scale_param { axis: 0 } }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], s: [[2, 6], -2, 2, 339]}
      outputs: {y: [2, 6, 9, 11]}

scale-two-bottoms-inner:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "s" type: "Input" top: "s" input_param { shape { dim: 6 dim: 9 } } }
    layer { name: "y" type: "Scale" bottom: "x" bottom: "s" top: "y" scale_param { axis: 1 bias_term: true } }
  weights:
    y: [[[6, 9], 0.6, 1.4, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], s: [[6, 9], -2, 2, 339]}
      outputs: {y: [2, 6, 9, 11]}

axpy:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "a" type: "Input" top: "a" input_param { shape { dim: 2 dim: 6 dim: 1 dim: 1 } } }
    layer { name: "z" type: "Input" top: "z" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "Axpy" bottom: "a" bottom: "x" bottom: "z" top: "y" }
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923], a: [[2, 6, 1, 1], -2, 2, 907], z: [[2, 6, 9, 11], -2, 2, 367]}
      outputs: {y: [2, 6, 9, 11]}
