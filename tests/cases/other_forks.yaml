bn-inverse-std:
  oracle: happynear/caffe-windows@967eedf25009, src/caffe/layers/bn_layer.cpp
  options: {set: [BN.dialect=happynear]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BN" bottom: "x" top: "y" }
  weights: {y: [[[1, 6], 0.6, 1.4, 300], [[1, 6], -0.3, 0.3, 64986], [[1, 6], -0.3, 0.3, 28480], [[1, 6], 0.784126, 1.82963, 86870]]}
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bn-inverse-std-attention:
  oracle: fwang91/caffe@2a6b2ffc3f8e, src/caffe/layers/bn_layer.cpp
  options: {set: [BN.dialect=happynear]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BN" bottom: "x" top: "y" bn_param { frozen: true } }
  weights: {y: [[[1, 6, 1, 1], 0.6, 1.4, 300], [[1, 6, 1, 1], -0.3, 0.3, 64986], [[1, 6, 1, 1], -0.3, 0.3, 28480], [[1, 6, 1, 1], 0.784126, 1.82963, 86870]]}
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

bn-inverse-std-frozen:
  oracle: happynear/caffe-windows@967eedf25009, src/caffe/layers/bn_layer.cpp
  options: {set: [BN.dialect=happynear]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 6 dim: 9 dim: 11 } } }
    layer { name: "y" type: "BN" bottom: "x" top: "y" bn_param { slope_filler { type: "constant" value: 1 } bias_filler { type: "constant" value: 0 } frozen: true eps: 0.1 } }
  weights: {y: [[[1, 6], 0.6, 1.4, 300], [[1, 6], -0.3, 0.3, 64986], [[1, 6], -0.3, 0.3, 28480], [[1, 6], 0.784126, 1.82963, 86870]]}
  runs:
    - inputs: {x: [[2, 6, 9, 11], -2, 2, 923]}
      outputs: {y: [2, 6, 9, 11]}

crop-center:
  oracle: lltcggie/caffe@9d5aa36c65a0, src/caffe/layers/crop_center_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 5 dim: 9 dim: 11 } } }
    layer { name: "y" type: "CropCenter" bottom: "x" top: "y" crop_center_param { crop_size: 0 crop_size: 0 crop_size: 2 crop_size: 2 } }
    layer { name: "uneven" type: "CropCenter" bottom: "x" top: "uneven" crop_center_param { crop_size: 0 crop_size: 1 crop_size: 3 crop_size: 0 } }
  runs:
    - inputs: {x: [[2, 5, 9, 11], -2, 2, 923]}
      outputs: {uneven: [2, 3, 3, 11], y: [2, 5, 5, 7]}

deconvnet-bn:
  oracle: HyeonwooNoh/caffe@d9e8494a2832, src/caffe/layers/bn_layer.cpp
  net: |
    input: "x" input_dim: 2 input_dim: 3 input_dim: 5 input_dim: 7
    layers { name: "y" type: BN bottom: "x" top: "y" bn_param { scale_filler { type: "constant" value: 1 } shift_filler { type: "constant" value: 0.001 } bn_mode: INFERENCE } }
    layers { name: "learn" type: BN bottom: "x" top: "learn" }
  weights: {y: [[[1, 3, 1, 1], 0.6, 1.4, 300], [[1, 3, 1, 1], -0.3, 0.3, 64986]], learn: [[[1, 3, 1, 1], 0.6, 1.4, 46823], [[1, 3, 1, 1], -0.3, 0.3, 9137]]}
  v1: true
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {learn: [2, 3, 5, 7], y: [2, 3, 5, 7]}

deconvnet-unpooling:
  oracle: HyeonwooNoh/caffe@d9e8494a2832, src/caffe/layers/unpooling_layer.cpp
  net: |
    input: "x" input_dim: 2 input_dim: 3 input_dim: 7 input_dim: 7
    layers { name: "pooled" type: POOLING bottom: "x" top: "pooled" top: "mask" pooling_param { pool: MAX kernel_size: 2 stride: 2 } }
    layers { name: "z" type: CONVOLUTION bottom: "pooled" top: "z" convolution_param { num_output: 3 kernel_size: 3 pad: 1 } }
    layers { name: "y" type: UNPOOLING bottom: "z" bottom: "mask" top: "y" unpooling_param { unpool: MAX kernel_size: 2 stride: 2 unpool_size: 7 } }
  weights: {z: [[[3, 3, 3, 3], -0.263295, 0.263295, 117], [[3], -0.3, 0.3, 93475]]}
  v1: true
  runs:
    - inputs: {x: [[2, 3, 7, 7], -2, 2, 923]}
      outputs: {y: [2, 3, 7, 7]}

deconvnet-unpooling-no-mask:
  oracle: HyeonwooNoh/caffe@d9e8494a2832, src/caffe/layers/unpooling_layer.cpp
  net: |
    input: "x" input_dim: 2 input_dim: 3 input_dim: 3 input_dim: 4
    layers { name: "y" type: UNPOOLING bottom: "x" top: "y" unpooling_param { kernel_size: 2 stride: 2 unpool_h: 6 unpool_w: 9 } }
  v1: true
  runs:
    - inputs: {x: [[2, 3, 3, 4], -2, 2, 923]}
      outputs: {y: [2, 3, 6, 9]}

deformable-convolution:
  oracle: unsky/Deformable-ConvNets-caffe@e0f7abd58e16, caffe/src/caffe/layers/deformable_conv_layer.cu, caffe/src/caffe/util/deformable_im2col.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 8 dim: 7 dim: 9 } } }
    layer { name: "offset" type: "Input" top: "offset" input_param { shape { dim: 2 dim: 72 dim: 7 dim: 9 } } }
    layer { name: "y" type: "DeformableConvolution" bottom: "x" bottom: "offset" top: "y" deformable_convolution_param { num_output: 5 kernel_size: 3 stride: 1 pad: 2 dilation: 2 deformable_group: 4 bias_term: false } }
  weights: {y: [[[5, 8, 3, 3], -0.179252, 0.179252, 300]]}
  runs:
    - inputs: {x: [[2, 8, 7, 9], -2, 2, 923], offset: [[2, 72, 7, 9], -2, 2, 504]}
      outputs: {y: [2, 5, 7, 9]}

flip-default:
  oracle: happynear/caffe-windows@967eedf25009, src/caffe/layers/flip_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Flip" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {y: [2, 3, 5, 7]}

flip-height:
  oracle: happynear/caffe-windows@967eedf25009, src/caffe/layers/flip_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "both" type: "Flip" bottom: "x" top: "both" flip_param { flip_height: true } }
    layer { name: "rows" type: "Flip" bottom: "x" top: "rows" flip_param { flip_height: true flip_width: false } }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {both: [2, 3, 5, 7], rows: [2, 3, 5, 7]}

inner-product-normalize:
  oracle: happynear/caffe-windows@967eedf25009, src/caffe/layers/inner_product_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 13 } } }
    layer { name: "y" type: "InnerProduct" bottom: "x" top: "y" inner_product_param { num_output: 7 normalize: true bias_term: false } }
  weights: {y: [[[7, 13], -0.394285, 0.394285, 300]]}
  runs:
    - inputs: {x: [[3, 13], -2, 2, 923]}
      outputs: {y: [3, 7]}

mask-pooling:
  oracle: daijifeng001/caffe-mnc@b7bdfee3730c, src/caffe/layers/mask_pooling_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "mask" type: "Input" top: "mask" input_param { shape { dim: 2 dim: 1 dim: 5 dim: 7 } } }
    layer { name: "y" type: "MaskPooling" bottom: "x" bottom: "mask" top: "y" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923], mask: [[2, 1, 5, 7], 0, 1, 896]}
      outputs: {y: [2, 3, 5, 7]}

mask-resize:
  oracle: daijifeng001/caffe-mnc@b7bdfee3730c, src/caffe/layers/mask_resize_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 2 dim: 9 dim: 11 } } }
    layer { name: "down" type: "MaskResize" bottom: "x" top: "down" mask_resize_param { output_height: 6 output_width: 7 } }
    layer { name: "up" type: "MaskResize" bottom: "x" top: "up" mask_resize_param { output_height: 14 output_width: 28 } }
  runs:
    - inputs: {x: [[2, 2, 9, 11], -2, 2, 923]}
      outputs: {down: [2, 2, 6, 7], up: [2, 2, 14, 28]}

mask-resize-factor:
  oracle: BestSonny/SSTD@174d452189f6, src/caffe/layers/mask_resize_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 2 dim: 26 dim: 35 } } }
    layer { name: "y" type: "MaskResize" bottom: "x" top: "y" mask_resize_param { output_height: 1 output_width: 1 factor_height: 0.125 factor_width: 0.125 } }
    layer { name: "one_axis" type: "MaskResize" bottom: "x" top: "one_axis" mask_resize_param { output_height: 1 output_width: 9 factor_height: 0.3 } }
  runs:
    - inputs: {x: [[2, 2, 26, 35], -2, 2, 923]}
      outputs: {one_axis: [2, 2, 7, 9], y: [2, 2, 3, 4]}

normalize-happynear:
  oracle: happynear/caffe-windows@967eedf25009, src/caffe/layers/normalize_layer.cpp
  options: {set: [Normalize.dialect=happynear]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Normalize" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {y: [2, 3, 5, 7]}

normalize-happynear-l2-norm-top:
  oracle: happynear/caffe-windows@967eedf25009, src/caffe/layers/normalize_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 dim: 13 } } }
    layer { name: "y" type: "Normalize" bottom: "x" top: "y" top: "norm" normalize_param { normalize_type: "L2" bp_norm: true } }
  runs:
    - inputs: {x: [[3, 13], -2, 2, 923]}
      outputs: {norm: [3, 1, 1, 1], y: [3, 13, 1, 1]}

pixel-shuffle:
  oracle: inisis/caffe@09f69efe9fca, src/caffe/layers/pixelshuffle_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 18 dim: 3 dim: 5 } } }
    layer { name: "y" type: "PixelShuffle" bottom: "x" top: "y" pixelshuffle_param { upscale_factor: 3 } }
  runs:
    - inputs: {x: [[2, 18, 3, 5], -2, 2, 923]}
      outputs: {y: [2, 2, 9, 15]}

pool-darknet-even-difference:
  oracle: ChenYingpeng/darknet2caffe@f6d9ea33c199, caffe_layers/pooling_layer/pooling_layer.cpp
  options: {set: [Pooling.dialect=darknet2caffe]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 9 dim: 11 } } }
    layer { name: "half" type: "Pooling" bottom: "x" top: "half" pooling_param { pool: MAX kernel_size: 2 stride: 2 } }
    layer { name: "spp" type: "Pooling" bottom: "x" top: "spp" pooling_param { pool: MAX kernel_size: 5 stride: 1 pad: 2 } }
  runs:
    - inputs: {x: [[2, 3, 9, 11], -2, 2, 923]}
      outputs: {half: [2, 3, 5, 6], spp: [2, 3, 9, 11]}

pool-darknet-same:
  oracle: ChenYingpeng/darknet2caffe@f6d9ea33c199, caffe_layers/pooling_layer/pooling_layer.cpp
  options: {set: [Pooling.dialect=darknet2caffe]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Pooling" bottom: "x" top: "y" pooling_param { pool: MAX kernel_size: 2 stride: 1 pad: 0 } }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {y: [2, 3, 5, 7]}

reorg-yolov5-focus:
  oracle: Wulingtian/yolov5_caffe@9c13b6d1589f, src/caffe/layers/reorg_layer.cu (CUDA code run on a CPU)
  options: {set: [Reorg.dialect=wulingtian]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 6 dim: 10 } } }
    layer { name: "y" type: "Reorg" bottom: "x" top: "y" reorg_param { stride: 2 reverse: false } }
  runs:
    - inputs: {x: [[2, 3, 6, 10], -2, 2, 923]}
      outputs: {y: [2, 12, 3, 5]}

resize-bilinear-aligned:
  oracle: foss-for-synopsys-dwc-arc-processors/synopsys-caffe@977ba36af383, src/caffe/layers/resize_bilinear_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "dot" type: "Input" top: "dot" input_param { shape { dim: 2 dim: 3 dim: 1 dim: 1 } } }
    layer { name: "y" type: "ResizeBilinear" bottom: "x" top: "y" resize_bilinear_param { align_corners: true output_height: 9 output_width: 16 data_format: "NCHW" } }
    layer { name: "spread" type: "ResizeBilinear" bottom: "dot" top: "spread" resize_bilinear_param { align_corners: true output_height: 3 output_width: 5 data_format: "NCHW" } }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923], dot: [[2, 3, 1, 1], -2, 2, 219]}
      outputs: {spread: [2, 3, 3, 5], y: [2, 3, 9, 16]}

resize-bilinear-half-pixel:
  oracle: foss-for-synopsys-dwc-arc-processors/synopsys-caffe@977ba36af383, src/caffe/layers/resize_bilinear_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "ResizeBilinear" bottom: "x" top: "y" resize_bilinear_param { half_pixel_centers: true output_height: 8 output_width: 4 data_format: "NCHW" } }
    layer { name: "row" type: "ResizeBilinear" bottom: "x" top: "row" resize_bilinear_param { pytorch_half_pixel: true output_height: 1 output_width: 12 data_format: "NCHW" } }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {row: [2, 3, 1, 12], y: [2, 3, 8, 4]}

reverse-axis:
  oracle: tonghe90/textspotter@aa36bbc11229, caffe/src/caffe/layers/reverse_axis_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 5 dim: 2 dim: 7 } } }
    layer { name: "y" type: "ReverseAxis" bottom: "x" top: "y" reverse_axis_param { axis: 0 } }
    layer { name: "last" type: "ReverseAxis" bottom: "x" top: "last" reverse_axis_param { axis: 2 } }
  runs:
    - inputs: {x: [[5, 2, 7], -2, 2, 923]}
      outputs: {last: [5, 2, 7], y: [5, 2, 7]}

selu:
  oracle: soeaver/py-RFCN-priv@ec89b8656c75, caffe-priv/src/caffe/layers/selu_layer.cpp, caffe-priv/src/caffe/layers/selu_dropout_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "SeLu" bottom: "x" top: "y" }
    layer { name: "own" type: "SeLu" bottom: "x" top: "own" selu_param { lambda: 1.5 alpha: 0.7 } }
    layer { name: "kept" type: "SeLuDropout" bottom: "x" top: "kept" selu_dropout_param { dropout_ratio: 0.1 } }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {kept: [2, 3, 5, 7], own: [2, 3, 5, 7], y: [2, 3, 5, 7]}

spatial-transformer:
  oracle: daerduoCarey/SpatialTransformerLayer@cf2a461c14a2, src/caffe/layers/st_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "theta" type: "Input" top: "theta" input_param { shape { dim: 2 dim: 6 } } }
    layer { name: "y" type: "SpatialTransformer" bottom: "x" bottom: "theta" top: "y" }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923], theta: {shape: [2, 6], values: [0.9, 0.2, 0.1, -0.3, 1.1, -0.05, 0.5, -0.4, -0.2, 0.35, 0.6, 0.3]}}
      outputs: {y: [2, 3, 5, 7]}

spatial-transformer-fixed:
  oracle: daerduoCarey/SpatialTransformerLayer@cf2a461c14a2, src/caffe/layers/st_layer.cu (CUDA code run on a CPU)
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "theta" type: "Input" top: "theta" input_param { shape { dim: 2 dim: 2 } } }
    layer { name: "y" type: "SpatialTransformer" bottom: "x" bottom: "theta" top: "y" st_param { output_H: 4 output_W: 9 to_compute_dU: false theta_1_1: 0.7 theta_1_2: 0 theta_2_1: 0.1 theta_2_2: 0.8 } }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923], theta: [[2, 2], -0.5, 0.5, 577]}
      outputs: {y: [2, 3, 4, 9]}

tiling:
  oracle: SeokjuLee/VPGNet@f0054c7556f3, caffe/src/caffe/layers/tiling_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 32 dim: 3 dim: 5 } } }
    layer { name: "y" type: "Tiling" bottom: "x" top: "y" tiling_param { tile_dim: 4 } }
  runs:
    - inputs: {x: [[2, 32, 3, 5], -2, 2, 923]}
      outputs: {y: [2, 2, 12, 20]}

upsample-yolov5-default-bilinear:
  oracle: Wulingtian/yolov5_caffe@9c13b6d1589f, src/caffe/layers/upsample_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Upsample" bottom: "x" top: "y" upsample_param { height_scale: 2 width_scale: 3 } }
    layer { name: "sized" type: "Upsample" bottom: "x" top: "sized" upsample_param { height: 4 width: 12 height_scale: 2 width_scale: 2 } }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {sized: [2, 3, 4, 12], y: [2, 3, 10, 21]}

upsample-yolov5-nearest:
  oracle: Wulingtian/yolov5_caffe@9c13b6d1589f, src/caffe/layers/upsample_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "y" type: "Upsample" bottom: "x" top: "y" upsample_param { height_scale: 2 width_scale: 2 mode: NEAREST } }
    layer { name: "sized" type: "Upsample" bottom: "x" top: "sized" upsample_param { height: 8 width: 17 mode: NEAREST } }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923]}
      outputs: {sized: [2, 3, 8, 17], y: [2, 3, 10, 14]}

upsample-yolov5-two-bottoms:
  oracle: Wulingtian/yolov5_caffe@9c13b6d1589f, src/caffe/layers/upsample_layer.cpp
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 2 dim: 3 dim: 5 dim: 7 } } }
    layer { name: "like" type: "Input" top: "like" input_param { shape { dim: 2 dim: 1 dim: 8 dim: 10 } } }
    layer { name: "y" type: "Upsample" bottom: "x" bottom: "like" top: "y" upsample_param { mode: BILINEAR } }
    layer { name: "nearest" type: "Upsample" bottom: "x" bottom: "like" top: "nearest" upsample_param { mode: NEAREST } }
  runs:
    - inputs: {x: [[2, 3, 5, 7], -2, 2, 923], like: [[2, 1, 8, 10], -2, 2, 779]}
      outputs: {nearest: [2, 3, 8, 10], y: [2, 3, 8, 10]}

predict-box-third-bottom:
  oracle: happynear/caffe-windows
  unbounded: true
  net: |
    layer { name: "prob" type: "Input" top: "prob" input_param { shape { dim: [1, 2, 4, 5] } } }
    layer { name: "deltas" type: "Input" top: "deltas" input_param { shape { dim: [1, 4, 4, 5] } } }
    layer { name: "best" type: "Input" top: "best" input_param { shape { dim: [1, 2, 4, 5] } } }
    layer { name: "stitch" type: "Input" top: "stitch" input_param { shape { dim: [1, 3, 4, 5] } } }
    layer { name: "peaks" type: "PredictBox" bottom: "prob" bottom: "deltas" bottom: "best" top: "peaks" }
    layer { name: "stitched" type: "PredictBox" bottom: "prob" bottom: "deltas" bottom: "stitch" top: "stitched" }
    layer { name: "none" type: "PredictBox" bottom: "prob" top: "none" top: "listed" predict_box_param { positive_thresh: 2 } }
  runs:
    - inputs: {prob: [[1, 2, 4, 5], 0, 1, 354], deltas: [[1, 4, 4, 5], -0.5, 0.5, 197], best: [[1, 2, 4, 5], 0, 1, 623], stitch: [[1, 3, 4, 5], 0, 3, 512, floor]}
      outputs: {listed: [1, 1, 5], none: [1, 5, 4, 5], peaks: [1, 5, 4, 5], stitched: [1, 5, 4, 5]}

happynear-inner-products:
  oracle: happynear/caffe-windows
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [3, 4] } } }
    layer { name: "w" type: "Input" top: "w" input_param { shape { dim: [5, 4] } } }
    layer { name: "transposed" type: "InnerProduct" bottom: "x" top: "transposed" inner_product_param { num_output: 5 normalize: true transpose: true } }
    layer { name: "given" type: "InnerProduct" bottom: "x" bottom: "w" top: "given" inner_product_param { bias_term: false } }
  weights: {transposed: [[[4, 5], -1, 1, 730], [[5], -1, 1, 316]]}
  runs:
    - inputs: {x: [[3, 4], -2, 2, 923], w: [[5, 4], -2, 2, 946]}
      outputs: {given: [3, 5], transposed: [3, 5]}

happynear-parameter:
  oracle: happynear/caffe-windows
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [3, 4] } } }
    layer { name: "w" type: "Parameter" top: "w" parameter_param { shape { dim: [2, 4] } blob_filler { type: "xavier" } } }
    layer { name: "y" type: "InnerProduct" bottom: "x" bottom: "w" top: "y" inner_product_param { bias_term: false } }
  weights: {w: [[[2, 4], -1, 1, 158]]}
  runs:
    - inputs: {x: [[3, 4], -2, 2, 923]}
      outputs: {y: [3, 2]}

bounded-relu:
  oracle: worked out from the formula
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: 3 } } }
    layer { name: "y" type: "BReLU" bottom: "x" top: "y" brelu_param { minval: 0.25 maxval: 1 } }
  runs:
    - inputs: {x: {shape: [3], values: [-1, 0.5, 2]}}
      outputs: {y: {shape: [3], values: [0.25, 0.5, 1]}}

normalization-of-items-and-pixels:
  oracle: worked out from the formula
  options: {set: [item.dialect=l2-item, pixel.dialect=l2-pixel]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [1, 2, 1, 2] } } }
    layer { name: "item" type: "Normalization" bottom: "x" top: "item" }
    layer { name: "pixel" type: "Normalization" bottom: "x" top: "pixel" }
  runs:
    - inputs: {x: {shape: [1, 2, 1, 2], values: [3, 0, 4, 12]}}
      outputs:
        item: {shape: [1, 2, 1, 2], values: [0.2307692, 0, 0.3076923, 0.9230769]}
        pixel: {shape: [1, 2, 1, 2], values: [0.6, 0, 0.8, 1]}

deconvnet-unpooling-past-the-end:
  oracle: worked out from the formula
  net: |
    input: "x" input_dim: [1, 1, 1, 4]
    layers { name: "y" type: UNPOOLING bottom: "x" top: "y" unpooling_param { kernel_size: 2 stride: 2 unpool_h: 1 unpool_w: 4 } }
  runs:
    - inputs: {x: {shape: [1, 1, 1, 4], values: [1, 2, 3, 4]}}
      outputs: {y: {shape: [1, 1, 1, 4], values: [1, 0, 2, 4]}}

signed-root:
  oracle: worked out from the formula
  options: {set: [Sqrt.dialect=signed]}
  net: |
    layer { name: "x" type: "Input" top: "x" input_param { shape { dim: [2, 5] } } }
    layer { name: "y" type: "Sqrt" bottom: "x" top: "y" }
  runs:
    - inputs: {x: [[2, 5], -2, 2, 923]}
      outputs: {y: [2, 5]}
