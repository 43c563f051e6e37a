densenet-trained-on-the-cpu:
  oracle: caffe_ocr's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 4 dim: 5 } } }
    layer { name: "y" type: "DenseBlock" bottom: "x" top: "y" denseblock_param { numTransition: 3 initChannel: 64 growthRate: 2 } }
  weights:
    y: [[[2, 3, 3, 3], -0.4, 0.4, 135], [[2, 5, 3, 3], -0.4, 0.4, 136], [[2, 7, 3, 3], -0.4, 0.4, 137], [[1, 3, 1, 1], 0.5, 1.5, 138], [[1, 5, 1, 1], 0.5, 1.5, 139], [[1, 7, 1, 1], 0.5, 1.5, 140], [[1, 3, 1, 1], -0.5, 0.5, 141], [[1, 5, 1, 1], -0.5, 0.5, 142], [[1, 7, 1, 1], -0.5, 0.5, 143], [[1, 3, 1, 1], -1, 1, 144], [[1, 5, 1, 1], -1, 1, 145], [[1, 7, 1, 1], -1, 1, 146], [[1, 3, 1, 1], 0.5, 2, 147], [[1, 5, 1, 1], 0.5, 2, 148], [[1, 7, 1, 1], 0.5, 2, 149], {shape: [1], values: [1.75]}]
  runs:
    - inputs: {x: [[2, 3, 4, 5], -2, 2, 134]}
      outputs: {y: [2, 9, 4, 5]}

densenet-trained-on-the-gpu:
  oracle: caffe_ocr's own layer code, on a stand-in for Caffe's Blob and Layer; the CPU code with a factor of 1 stands for the GPU code, which reads none
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 2 dim: 4 dim: 5 } } }
    layer { name: "y" type: "DenseBlock" bottom: "x" top: "y" denseblock_param { numTransition: 2 initChannel: 64 growthRate: 3 } }
  options: {input_shape: 'x:N,2,H,W'}
  weights:
    y: [[[3, 2, 3, 3], -0.4, 0.4, 152], [[3, 5, 3, 3], -0.4, 0.4, 153], [[1, 2, 1, 1], 0.5, 1.5, 154], [[1, 5, 1, 1], 0.5, 1.5, 155], [[1, 2, 1, 1], -0.5, 0.5, 156], [[1, 5, 1, 1], -0.5, 0.5, 157], [[1, 2, 1, 1], -1, 1, 158], [[1, 5, 1, 1], -1, 1, 159], [[1, 2, 1, 1], 0.5, 2, 160], [[1, 5, 1, 1], 0.5, 2, 161], {shape: [1], values: [0]}]
  runs:
    - inputs: {x: [[1, 2, 4, 5], -2, 2, 150]}
      outputs: {y: [1, 8, 4, 5]}
    - inputs: {x: [[2, 2, 3, 7], -2, 2, 151]}
      outputs: {y: [2, 8, 3, 7]}

densenet-bottleneck:
  oracle: caffe_ocr's own layer code, on a stand-in for Caffe's Blob and Layer
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 1 dim: 3 dim: 4 dim: 5 } } }
    layer { name: "y" type: "DenseBlock" bottom: "x" top: "y" denseblock_param { numTransition: 2 initChannel: 64 growthRate: 2 use_BC: true } }
  weights:
    y: [[[2, 8, 3, 3], -0.4, 0.4, 163], [[2, 8, 3, 3], -0.4, 0.4, 164], [[1, 3, 1, 1], 0.5, 1.5, 165], [[1, 5, 1, 1], 0.5, 1.5, 166], [[1, 3, 1, 1], -0.5, 0.5, 167], [[1, 5, 1, 1], -0.5, 0.5, 168], [[1, 3, 1, 1], -1, 1, 169], [[1, 5, 1, 1], -1, 1, 170], [[1, 3, 1, 1], 0.5, 2, 171], [[1, 5, 1, 1], 0.5, 2, 172], [[8, 3, 1, 1], -0.6, 0.6, 173], [[8, 5, 1, 1], -0.6, 0.6, 174], [[1, 8, 1, 1], 0.5, 1.5, 175], [[1, 8, 1, 1], 0.5, 1.5, 176], [[1, 8, 1, 1], -0.5, 0.5, 177], [[1, 8, 1, 1], -0.5, 0.5, 178], [[1, 8, 1, 1], -1, 1, 179], [[1, 8, 1, 1], -1, 1, 180], [[1, 8, 1, 1], 0.5, 2, 181], [[1, 8, 1, 1], 0.5, 2, 182], {shape: [1], values: [1.5]}]
  runs:
    - inputs: {x: [[1, 3, 4, 5], -2, 2, 162]}
      outputs: {y: [1, 7, 4, 5]}
