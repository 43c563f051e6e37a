embed:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 4 dim: 3 } } }
    layer { name: "y" type: "Embed" bottom: "x" top: "y" embed_param { num_output: 5 input_dim: 12 } }
  weights:
    y: [[[12, 5], -1.0, 1.0, 300], [[5], -1.0, 1.0, 64986]]
  runs:
    - inputs: {x: [[4, 3], 0, 12, 923, floor]}
      outputs: {y: [4, 3, 5]}

embed-no-bias:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 6 } } }
    layer { name: "y" type: "Embed" bottom: "x" top: "y" embed_param { num_output: 5 input_dim: 12 bias_term: false } }
  weights:
    y: [[[12, 5], -1.0, 1.0, 300]]
  runs:
    - inputs: {x: [[6], 0, 12, 923, floor]}
      outputs: {y: [6, 5]}

fc-axis-0:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 4 } } }
    layer { name: "y" type: "InnerProduct" bottom: "x" top: "y" inner_product_param { num_output: 5 axis: 0 } }
  weights:
    y: [[[5, 12], -0.536032, 0.536032, 300], [[5], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[3, 4], -2, 2, 923]}
      outputs: {y: [5]}

fc-axis-2:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "InnerProduct" bottom: "x" top: "y" inner_product_param { num_output: 5 axis: 2 } }
  weights:
    y: [[[5, 99], -0.152274, 0.152274, 300], [[5], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 5]}

fc-axis-last:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "InnerProduct" bottom: "x" top: "y" inner_product_param { num_output: 5 axis: -1 } }
  weights:
    y: [[[5, 11], -0.456822, 0.456822, 300], [[5], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 5]}

fc-batchnorm:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "f" type: "InnerProduct" bottom: "x" top: "f" inner_product_param { num_output: 5  } }
    layer { name: "f_bn" type: "BatchNorm" bottom: "f" top: "f" }
    layer { name: "f_scale" type: "Scale" bottom: "f" top: "f" scale_param { bias_term: true } }
    layer { name: "y" type: "PReLU" bottom: "f" top: "y" }
  weights:
    f: [[[5, 594], -0.0621656, 0.0621656, 99329], [[5], -0.3, 0.3, 75383]]
    f_bn: [[[5], -166.118, 166.118, 82781], [[5], 183.97, 429.264, 3275], [[1], 999.982, 999.982, 84081]]
    f_scale: [[[5], 0.6, 1.4, 61508], [[5], -0.3, 0.3, 82226]]
    y: [[[5], 0.05, 0.4, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 5]}

fc-no-bias:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "InnerProduct" bottom: "x" top: "y" inner_product_param { num_output: 5 bias_term: false } }
  weights:
    y: [[[5, 594], -0.0621656, 0.0621656, 300]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 5]}

fc-plain:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "InnerProduct" bottom: "x" top: "y" inner_product_param { num_output: 5  } }
  weights:
    y: [[[5, 594], -0.0621656, 0.0621656, 300], [[5], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 5]}

fc-transpose:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 6 } } }
    layer { name: "y" type: "InnerProduct" bottom: "x" top: "y" inner_product_param { num_output: 6 transpose: true } }
  weights:
    y: [[[6, 6], -0.6639, 0.6639, 300], [[6], -0.3, 0.3, 64986]]
  runs:
    - inputs: {x: [[3, 6], -2, 2, 923]}
      outputs: {y: [3, 6]}
