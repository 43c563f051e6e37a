ctc-blank-first:
  oracle: caffe_ocr's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 14 dim: 3 dim: 4 } } }
    layer { name: "y" type: "CTCGreedyDecoder" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[14, 3, 4], -2, 2, 116]}
      outputs: {y: [3, 14, 1, 1]}

ctc-blank-last:
  oracle: caffe_ocr's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 14 dim: 2 dim: 3 } } }
    layer { name: "y" type: "CTCGreedyDecoder" bottom: "x" top: "y" ctc_decoder_param { blank_index: -1 } }
  runs:
    - inputs: {x: [[14, 2, 3], -2, 2, 117]}
      outputs: {y: [2, 14, 1, 1]}

ctc-repeats-kept:
  oracle: caffe_ocr's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 12 dim: 2 dim: 3 } } }
    layer { name: "y" type: "CTCGreedyDecoder" bottom: "x" top: "y" ctc_decoder_param { blank_index: 1 ctc_merge_repeated: false } }
  runs:
    - inputs: {x: [[12, 2, 3], -2, 2, 118]}
      outputs: {y: [2, 12, 1, 1]}

ctc-ties:
  oracle: caffe_ocr's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 16 dim: 2 dim: 4 } } }
    layer { name: "y" type: "CTCGreedyDecoder" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[16, 2, 4], 0, 2, 119, floor]}
      outputs: {y: [2, 16, 1, 1]}

ctc-any-length:
  oracle: caffe_ocr's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 9 dim: 2 dim: 3 } } }
    layer { name: "y" type: "CTCGreedyDecoder" bottom: "x" top: "y" }
  options: {input_shape: 'x:T,N,3'}
  runs:
    - inputs: {x: [[9, 2, 3], -2, 2, 120]}
      outputs: {y: [2, 9, 1, 1]}
    - inputs: {x: [[1, 4, 3], -2, 2, 121]}
      outputs: {y: [4, 1, 1, 1]}
    - inputs: {x: [[20, 1, 3], -2, 2, 122]}
      outputs: {y: [1, 20, 1, 1]}

ctc-indicators:
  oracle: training_toolbox_caffe's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 10 dim: 4 dim: 4 } } }
    layer { name: "cont" type: "Input" top: "cont" input_param { shape { dim: 10 dim: 4 } } }
    layer { name: "y" type: "CTCGreedyDecoder" bottom: "x" bottom: "cont" top: "y" }
  runs:
    - inputs: {x: [[10, 4, 4], -2, 2, 123], cont: {shape: [10, 4], values: [0, 0, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1]}}
      outputs: {y: [4, 10, 1, 1]}

ctc-scores-at-any-length:
  oracle: training_toolbox_caffe's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 6 dim: 2 dim: 3 } } }
    layer { name: "cont" type: "Input" top: "cont" input_param { shape { dim: 6 dim: 2 } } }
    layer { name: "y" type: "CTCGreedyDecoder" bottom: "x" bottom: "cont" top: "y" top: "score" ctc_decoder_param { blank_index: 0 } }
  options: {input_shape: 'x:T,N,3;cont:T,N'}
  runs:
    - inputs: {x: [[6, 2, 3], -2, 2, 124], cont: {shape: [6, 2], values: [0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1]}}
      outputs: {y: [2, 6, 1, 1], score: [2, 1, 1, 1]}
    - inputs: {x: [[8, 1, 3], -2, 2, 125], cont: {shape: [8, 1], values: [0, 1, 1, 1, 1, 1, 0, 1]}}
      outputs: {y: [1, 8, 1, 1], score: [1, 1, 1, 1]}
