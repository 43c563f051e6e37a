"""The forms for Ascend's chips, at sizes and settings that the recorded cases lack. The reference is our kernels."""

import numpy as np
import pytest

import caffe_parser
from caffe_parser.verify import reference
from tests.nets import assert_refused, layer, load, refusal, source
from tests.padded import as_caffes
from tests.tables import BY_NAME
from tests.targets.air import ge_file
from tests.targets.air.ge_meanings import run_air
from tests.targets.onnx.atc_reading import run_as_atc


def as_onnx(graph, inputs, folder):
    return as_caffes(run_as_atc(caffe_parser.to_onnx(graph, target="ascend"), inputs), inputs)


def as_air(graph, inputs, folder):
    summary = caffe_parser.save(graph, folder / "net.air", target="ascend")
    return run_air(ge_file.read(folder / "net.air"), summary, inputs)


@pytest.fixture(params=[as_onnx, as_air])
def agrees(request, tmp_path):
    """Holds a net to the reference, and returns its outputs."""

    def check(net, inputs, **options):
        inputs = {name: np.float32(x) for name, x in inputs.items()}
        graph = load(tmp_path, "".join(source(*x.shape, name=name) for name, x in inputs.items()) + net, **options)
        actual, expected = request.param(graph, inputs, tmp_path), reference.run(graph, inputs)
        assert actual.keys() == expected.keys()
        for name, y in expected.items():
            assert actual[name].shape == y.shape
            np.testing.assert_allclose(actual[name], y, 1e-4, 1e-4)
        return actual

    return check


def distinct(*shape, seed=0):
    """Values from 0 to 1 without ties, whose order a sort may not choose."""
    return np.random.default_rng(seed).permutation(np.prod(shape)).reshape(shape) / np.prod(shape)


def ssd(count, size, batch=1, classes=2):
    rng = np.random.default_rng(count)
    corners = rng.uniform(0, 1, (count, 2))
    priors = np.stack([np.hstack([corners, corners + size]).ravel(), np.full(4 * count, 0.1)])[None]
    return {"loc": rng.normal(size=(batch, 4 * count)), "conf": distinct(batch, classes * count), "priors": priors}


def detector(settings, classes=2):
    param = f"num_classes: {classes} code_type: CENTER_SIZE confidence_threshold: 0.01 {settings}"
    return layer("y", "DetectionOutput", "loc conf priors", more=f"detection_output_param {{ {param} }}")


@pytest.mark.parametrize(
    ("count", "size", "settings", "least"),
    [
        (2500, 0.1, "keep_top_k: 300 nms_param { nms_threshold: 0.1 }", 100),
        (1500, 0.02, "nms_param { nms_threshold: 0.2 }", 701),
        (1500, 0.02, "keep_top_k: 800 nms_param { nms_threshold: 0.2 }", 800),
    ],
    ids=["more-ranked", "more-kept", "cut-between-blocks"],
)
def test_more_boxes_than_the_kernel_takes(agrees, count, size, settings, least):
    assert least <= agrees(detector(settings), ssd(count, size))["y"].shape[2] < 0.9 * count


@pytest.mark.parametrize("batch", ["N", -1])
def test_each_image_of_a_dynamic_batch_keeps_its_own(agrees, batch):
    shapes = {"loc": (batch, 160), "conf": (batch, 120)}
    y = agrees(detector("keep_top_k: 9", 3), ssd(40, 0.3, 3, 3), input_shape=shapes)["y"]
    assert y[0, 0, :, 0].tolist() == [0] * 9 + [1] * 9 + [2] * 9


REGIONS = [
    [0, 0, 0, 639, 479],
    [1, -90, -40, 30, 500],
    [1, 200, 200, 100, 100],
    [0, 700, 9, 900, 99],
    [0, 8, 24, 8, 24],
]


@pytest.mark.parametrize("sizes", [(2, 8, 30, 40), ("N", 8, "H", "W")], ids=["static", "dynamic"])
@pytest.mark.parametrize(
    ("kind", "param"),
    [
        ("ROIPooling", "roi_pooling_param { pooled_h: 1 pooled_w: 7 spatial_scale: 0.0625 }"),
        ("PSROIPooling", "psroi_pooling_param { output_dim: 2 group_size: 2 spatial_scale: 0.0625 }"),
    ],
    ids=["max", "position-sensitive"],
)
def test_regions_that_are_whole_empty_or_outside(agrees, kind, param, sizes):
    inputs = {"x": distinct(2, 8, 30, 40) - 0.9, "rois": REGIONS}
    agrees(layer("y", kind, "x rois", more=param), inputs, input_shape={"x": sizes})


@pytest.mark.parametrize("window", ["kernel_size: 2 stride: 2", "kernel_size: 3 stride: 3", "kernel_size: 3 stride: 2"])
def test_unpooling_gives_a_tie_to_the_first(agrees, window):
    net = layer("pool", "Pooling", "x", "pool mask", f"pooling_param {{ {window} }}")
    net += layer("y", "Upsample", "pool mask", more="upsample_param { upsample_h: 65 upsample_w: 70 }")
    agrees(net, {"x": np.floor(distinct(2, 2, 65, 70) * 3) - 4})


def test_a_mask_past_float16_is_an_output_of_whole_numbers(agrees):
    net = layer("y", "Pooling", "x", "y mask", "pooling_param { kernel_size: 3 stride: 2 pad: 1 }")
    mask = agrees(net, {"x": -distinct(1, 2, 60, 61)})["mask"]
    assert (mask.dtype, mask.max() > 2048) == (np.int32, True)


def test_arithmetic_on_such_an_index_is_refused(tmp_path):
    net = source(1, 3000) + layer("best", "ArgMax", "x") + layer("y", "Power", "best", more="power_param { scale: 2 }")
    assert_refused(tmp_path, "target-unsupported", ["`y`", "largest index is 2999", "--outputs"], net, target="ascend")


def test_padded_rows_and_their_count_have_fixed_sizes(tmp_path):
    case = BY_NAME["proposal-python"]
    summary = caffe_parser.convert(*case.write(tmp_path), tmp_path / "net.onnx", target="ascend")
    assert summary.outputs == {"y": (300, 5), "y/count": (1,)}
    assert "`y`: the rows are padded, and `y/count` (int32) says how many are used" in summary.notes


@pytest.mark.parametrize(
    ("kind", "more"),
    [
        ("Softmax", "softmax_param { axis: 0 }"),
        ("Reduction", "reduction_param { operation: MEAN }"),
        ("Reshape", "reshape_param { shape { dim: [5, -1] } }"),
        ("ArgMax", "argmax_param { axis: 0 }"),
    ],
)
def test_a_layer_that_would_count_the_padding_in_is_refused(tmp_path, kind, more):
    net = BY_NAME["proposal-python"].row["net"] + layer("after", kind, "y", more=more)
    (problem,) = refusal(tmp_path, net, target="ascend")
    assert (problem.code, problem.place.layer) == ("target-unsupported", "after")


def test_rows_that_nothing_limits_are_refused(tmp_path):
    case = BY_NAME["yolo-v3-any-size"]
    assert_refused(tmp_path, "size-pinned", ["--input-shape"], case.row["net"], target="ascend", **case.options)
