lstm-expose-hidden:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 5 dim: 2 dim: 3 } } }
    layer { name: "cont" type: "Input" top: "cont" input_param { shape { dim: 5 dim: 2 } } }
    layer { name: "h0" type: "Input" top: "h0" input_param { shape { dim: 1 dim: 2 dim: 4 } } }
    layer { name: "c0" type: "Input" top: "c0" input_param { shape { dim: 1 dim: 2 dim: 4 } } }
    layer { name: "y" type: "LSTM" bottom: "x" bottom: "cont" bottom: "h0" bottom: "c0" top: "y" top: "hT" top: "cT" recurrent_param { num_output: 4 expose_hidden: true } }
  weights:
    y: [[[16, 3], -1.0, 1.0, 300], [[16], -0.3, 0.3, 64986], [[16, 4], -0.866025, 0.866025, 28480]]
  runs:
    - inputs: {x: [[5, 2, 3], -2, 2, 923], cont: {shape: [5, 2], values: [1, 0, 1, 1, 1, 1, 1, 1, 1, 1]}, h0: [[1, 2, 4], -2, 2, 100], c0: [[1, 2, 4], -2, 2, 55]}
      outputs: {cT: [1, 2, 4], hT: [1, 2, 4], y: [5, 2, 4]}

lstm-one-sequence:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 5 dim: 2 dim: 3 } } }
    layer { name: "cont" type: "Input" top: "cont" input_param { shape { dim: 5 dim: 2 } } }
    layer { name: "y" type: "LSTM" bottom: "x" bottom: "cont" top: "y" recurrent_param { num_output: 4 } }
  weights:
    y: [[[16, 3], -1.0, 1.0, 300], [[16], -0.3, 0.3, 64986], [[16, 4], -0.866025, 0.866025, 28480]]
  runs:
    - inputs: {x: [[5, 2, 3], -2, 2, 923], cont: {shape: [5, 2], values: [0, 0, 1, 1, 1, 1, 1, 1, 1, 1]}}
      outputs: {y: [5, 2, 4]}

lstm-reset-midway:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 5 dim: 2 dim: 3 dim: 2 } } }
    layer { name: "cont" type: "Input" top: "cont" input_param { shape { dim: 5 dim: 2 } } }
    layer { name: "y" type: "LSTM" bottom: "x" bottom: "cont" top: "y" recurrent_param { num_output: 4 } }
  weights:
    y: [[[16, 6], -0.707107, 0.707107, 300], [[16], -0.3, 0.3, 64986], [[16, 4], -0.866025, 0.866025, 28480]]
  runs:
    - inputs: {x: [[5, 2, 3, 2], -2, 2, 923], cont: {shape: [5, 2], values: [0, 0, 1, 1, 0, 1, 1, 0, 1, 1]}}
      outputs: {y: [5, 2, 4]}

lstm-static-input:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 5 dim: 2 dim: 3 } } }
    layer { name: "cont" type: "Input" top: "cont" input_param { shape { dim: 5 dim: 2 } } }
    layer { name: "s" type: "Input" top: "s" input_param { shape { dim: 2 dim: 6 } } }
    layer { name: "y" type: "LSTM" bottom: "x" bottom: "cont" bottom: "s" top: "y" recurrent_param { num_output: 4 } }
  weights:
    y: [[[16, 3], -1.0, 1.0, 300], [[16], -0.3, 0.3, 64986], [[16, 6], -0.707107, 0.707107, 28480], [[16, 4], -0.866025, 0.866025, 86870]]
  runs:
    - inputs: {x: [[5, 2, 3], -2, 2, 923], cont: {shape: [5, 2], values: [0, 0, 1, 1, 1, 1, 1, 1, 1, 1]}, s: [[2, 6], -2, 2, 339]}
      outputs: {y: [5, 2, 4]}

lstm-unit:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 16 } } }
    layer { name: "c0" type: "Input" top: "c0" input_param { shape { dim: 1 dim: 2 dim: 4 } } }
    layer { name: "cont" type: "Input" top: "cont" input_param { shape { dim: 1 dim: 2 } } }
    layer { name: "c" type: "LSTMUnit" bottom: "c0" bottom: "x" bottom: "cont" top: "c" top: "h" }
  runs:
    - inputs: {x: [[1, 2, 16], -2, 2, 923], c0: [[1, 2, 4], -2, 2, 55], cont: {shape: [1, 2], values: [1, 0]}}
      outputs: {c: [1, 2, 4], h: [1, 2, 4]}

rnn-one-sequence:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 5 dim: 2 dim: 3 } } }
    layer { name: "cont" type: "Input" top: "cont" input_param { shape { dim: 5 dim: 2 } } }
    layer { name: "y" type: "RNN" bottom: "x" bottom: "cont" top: "y" recurrent_param { num_output: 4 } }
  weights:
    y: [[[4, 3], -1.0, 1.0, 300], [[4], -0.3, 0.3, 64986], [[4, 4], -0.866025, 0.866025, 28480], [[4, 4], -0.866025, 0.866025, 86870], [[4], -0.3, 0.3, 50293]]
  runs:
    - inputs: {x: [[5, 2, 3], -2, 2, 923], cont: {shape: [5, 2], values: [0, 0, 1, 1, 1, 1, 1, 1, 1, 1]}}
      outputs: {y: [5, 2, 4]}

rnn-reset-midway:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 5 dim: 2 dim: 3 dim: 2 } } }
    layer { name: "cont" type: "Input" top: "cont" input_param { shape { dim: 5 dim: 2 } } }
    layer { name: "y" type: "RNN" bottom: "x" bottom: "cont" top: "y" recurrent_param { num_output: 4 } }
  weights:
    y: [[[4, 6], -0.707107, 0.707107, 300], [[4], -0.3, 0.3, 64986], [[4, 4], -0.866025, 0.866025, 28480], [[4, 4], -0.866025, 0.866025, 86870], [[4], -0.3, 0.3, 50293]]
  runs:
    - inputs: {x: [[5, 2, 3, 2], -2, 2, 923], cont: {shape: [5, 2], values: [0, 0, 1, 1, 0, 1, 1, 0, 1, 1]}}
      outputs: {y: [5, 2, 4]}

rnn-static-input:
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 5 dim: 2 dim: 3 } } }
    layer { name: "cont" type: "Input" top: "cont" input_param { shape { dim: 5 dim: 2 } } }
    layer { name: "s" type: "Input" top: "s" input_param { shape { dim: 2 dim: 6 } } }
    layer { name: "y" type: "RNN" bottom: "x" bottom: "cont" bottom: "s" top: "y" recurrent_param { num_output: 4 } }
  weights:
    y: [[[4, 3], -1.0, 1.0, 300], [[4], -0.3, 0.3, 64986], [[4, 6], -0.707107, 0.707107, 28480], [[4, 4], -0.866025, 0.866025, 86870], [[4, 4], -0.866025, 0.866025, 50293], [[4], -0.3, 0.3, 27139]]
  runs:
    - inputs: {x: [[5, 2, 3], -2, 2, 923], cont: {shape: [5, 2], values: [0, 0, 1, 1, 1, 1, 1, 1, 1, 1]}, s: [[2, 6], -2, 2, 339]}
      outputs: {y: [5, 2, 4]}

continuation-indicator-lstm:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 7 dim: 2 dim: 4 } } }
    layer { name: "cont" type: "ContinuationIndicator" top: "cont" continuation_indicator_param { time_step: 7 batch_size: 2 } }
    layer { name: "y" type: "LSTM" bottom: "x" bottom: "cont" top: "y" recurrent_param { num_output: 5 } }
  weights:
    y: [[[20, 4], -0.866025, 0.866025, 300], [[20], -0.3, 0.3, 64986], [[20, 5], -0.774597, 0.774597, 28480]]
  runs:
    - inputs: {x: [[7, 2, 4], -2, 2, 923]}
      outputs: {y: [7, 2, 5]}

lstm-junhyuk:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 7 dim: 1 dim: 4 } } }
    layer { name: "y" type: "Lstm" bottom: "x" top: "y" lstm_param { num_output: 5 weight_filler { type: "xavier" } bias_filler { type: "constant" } } }
  weights:
    y: [[[20, 4], -0.866025, 0.866025, 300], [[20, 5], -0.774597, 0.774597, 64986], [[20], -0.3, 0.3, 28480]]
  runs:
    - inputs: {x: [[7, 1, 4], -2, 2, 923]}
      outputs: {y: [7, 1, 5]}

reverse-time:
  oracle: BVLC Caffe master with the fork's own layer code
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 7 dim: 3 dim: 4 } } }
    layer { name: "lengths" type: "Input" top: "lengths" input_param { shape { dim: 3 } } }
    layer { name: "y" type: "ReverseTime" bottom: "x" bottom: "lengths" top: "y" reverse_time_param { copy_remaining: true } }
  runs:
    - inputs: {x: [[7, 3, 4], -2, 2, 923], lengths: {shape: [3], values: [7, 4, 1]}}
      outputs: {y: [7, 3, 4]}
