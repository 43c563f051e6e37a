"""Random nets give the same in the NumPy reference and in ONNX Runtime, with and without the passes."""

import numpy as np
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import caffe_parser
from tests.nets import layer, load, outputs, source

FILLED = 'weight_filler { type: "xavier" } bias_filler { type: "uniform" }'


def message(name, fixed="", **fields):
    written = st.fixed_dictionaries({key: st.sampled_from(values) for key, values in fields.items()})
    return written.map(lambda chosen: f"{name} {{ {fixed} {' '.join(f'{k}: {v}' for k, v in chosen.items())} }}")


WINDOW = {"kernel_size": [1, 2, 3], "stride": [1, 2, 3], "pad": [0, 1]}
CONVOLUTION = message(
    "convolution_param", FILLED, num_output=[2, 4], group=[1, 2], dilation=[1, 2], bias_term=["true", "false"], **WINDOW
)
PARAMETERS = {
    "Convolution": CONVOLUTION,
    "Deconvolution": CONVOLUTION,
    "InnerProduct": message("inner_product_param", FILLED, num_output=[4], axis=[1, -1], transpose=["true", "false"]),
    "Pooling": message("pooling_param", pool=["MAX", "AVE"], round_mode=["CEIL", "FLOOR"], **WINDOW),
    "Scale": message(
        "scale_param",
        'filler { type: "gaussian" } bias_filler { type: "uniform" }',
        axis=[1, -1],
        num_axes=[0, 1],
        bias_term=["true", "false"],
    ),
    "Bias": message("bias_param", 'filler { type: "gaussian" }', axis=[1, -1]),
    "Power": message("power_param", power=[1, 2], scale=[1, -0.5], shift=[0, 1]),
    "LRN": message("lrn_param", local_size=[1, 3], norm_region=["ACROSS_CHANNELS", "WITHIN_CHANNEL"]),
    "Softmax": message("softmax_param", axis=[0, 1, -1]),
    "ReLU": message("relu_param", negative_slope=[0, 0.1]),
    "Permute": message("permute_param", order=[[1], [0, 2], [0, 2, 3], [0, 3], [2, 1]]),
    "Flatten": message("flatten_param", axis=[0, 1, -1], end_axis=[1, -1]),
    "Reshape": message(
        "reshape_param",
        shape=[f"{{ dim: {dims} }}" for dims in ([0, -1], [0, 2, -1, 1], [-1, 0], [1, -1])],
        axis=[0, 1],
    ),
    "Interp": message("interp_param", zoom_factor=[1, 2], shrink_factor=[1, 2]),
    "Tile": message("tile_param", axis=[0, 1, -1], tiles=[1, 2]),
    "Eltwise": message("eltwise_param", operation=["SUM", "PROD", "MAX"]),
    "Concat": message("concat_param", axis=[0, 1]),
    "Crop": message("crop_param", axis=[1, 2]),
    "TanH": st.just(""),
    "Dropout": st.just(""),
}
JOINS = ("Eltwise", "Concat", "Crop")
layers = st.one_of(
    [st.tuples(st.just(kind), more, st.integers(0, 9), st.booleans()) for kind, more in PARAMETERS.items()]
)


@settings(max_examples=150, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(layers, min_size=3, max_size=10),
    st.tuples(st.integers(1, 2), st.just(4), st.integers(5, 9), st.integers(5, 9)),
    st.sampled_from([{}, {"input_shape": "x:N,4,H,W"}]),
    st.sampled_from([11, 13, 21]),
)
def test_reference_and_runtime_agree(tmp_path, drawn, shape, options, opset):
    net, blobs, graph = source(*shape), ["x"], None
    inputs = {"x": np.random.default_rng(0).uniform(-1, 1, shape).astype("f4")}
    for index, (kind, more, other, in_place) in enumerate(drawn):
        bottoms = f"{blobs[-1]} {blobs[other % len(blobs)]}" if kind in JOINS else blobs[-1 - other // 8 % len(blobs)]
        top = blobs[-1] if in_place and kind in ("ReLU", "Scale", "Power") and index else f"b{index}"
        longer = net + layer(f"l{index}", kind, bottoms, top, more)
        try:  # a layer stays if Caffe would take it at this size, and we at every size
            load(tmp_path, longer, fill_missing=True)
            candidate = load(tmp_path, longer, fill_missing=True, **options)
            caffe_parser.to_onnx(candidate)
            caffe_parser.run(candidate, inputs)
        except caffe_parser.ConversionError:
            continue
        net, blobs, graph = longer, [*dict.fromkeys([*blobs, top])], candidate
    assume(graph)
    expected = caffe_parser.run(graph, inputs)
    for no_optimize in (False, True):
        actual = outputs(graph, inputs, no_optimize=no_optimize, opset=opset)
        for name, values in expected.items():
            assert actual[name].shape == values.shape, net
            np.testing.assert_allclose(actual[name], values, 0, 1e-4 * max(np.abs(values).max(), 1), err_msg=net)
