"""`--set LAYER.op=ge`."""

import numpy as np
import pytest

import caffe_parser
from tests.nets import layer, load, source
from tests.tables import BY_NAME
from tests.targets.air import ge_file
from tests.targets.air.ge_meanings import run_air

# Clipped to the picture, the two boxes are the same. As they are, they share a third.
OVERHANG = {
    "loc": np.zeros((1, 8), "f4"),
    "conf": np.float32([[0, 0.9, 0, 0.8]]),
    "priors": np.float32([[[-1, 0, 0.5, 1, 0, 0, 0.5, 1], [0.1] * 8]]),
}
DETECTOR = "".join(source(*x.shape, name=name) for name, x in OVERHANG.items()) + layer(
    "y",
    "DetectionOutput",
    "loc conf priors",
    more="""detection_output_param {
        num_classes: 2 code_type: CENTER_SIZE confidence_threshold: 0.1 nms_param { nms_threshold: 0.5 }
    }""",
)


def saved(folder, net, *owners, name="net.air"):
    return caffe_parser.save(load(folder, net, set=[f"{owner}.op=ge" for owner in owners]), folder / name)


@pytest.mark.parametrize(("owners", "count"), [([], 2), (["y"], 1), (["DetectionOutput"], 1)])
def test_only_ges_op_clips_before_it_suppresses(tmp_path, owners, count):
    summary = saved(tmp_path, DETECTOR, *owners)
    assert run_air(ge_file.read(tmp_path / "net.air"), summary, OVERHANG)["y"].shape == (1, 1, count, 7)


def test_summary_states_the_layout_of_detections(tmp_path):
    summary = saved(tmp_path, BY_NAME["detection-batch"].row["net"], "y")
    assert list(summary.outputs.items()) == [("y/count", (3, 8)), ("y", (3, 128, 8))]
    assert "(image, label, score, xmin, ymin, xmax, ymax, unused)" in "".join(summary.notes)


def test_decoded_detections_never_have_ges_nms(tmp_path):
    summary = caffe_parser.save(load(tmp_path, DETECTOR, set="y.op=ge"), tmp_path / "net.air", detections="decoded")
    assert summary.outputs == {"y": (1, 1, 2, 6)}
    graph = load(tmp_path, BY_NAME["ascend-ssd-defaults"].row["net"])
    with pytest.raises(caffe_parser.ConversionError, match="this layer needs NMS"):
        caffe_parser.save(graph, tmp_path / "net.air", detections="decoded")


def pooling(side):
    param = "roi_pooling_param { pooled_h: 7 pooled_w: 7 spatial_scale: 0.5 }"
    return source(1, 2, side, side) + source(3, 5, name="rois") + layer("y", "ROIPooling", "x rois", more=param)


@pytest.mark.parametrize("owners", [[], ["y"]])
def test_ges_pooling_is_used_when_asked_for(tmp_path, owners):
    saved(tmp_path, pooling(80), *owners)
    assert ("ROIPooling" in {op.type for op in ge_file.read(tmp_path / "net.air").ops}) == bool(owners)


@pytest.mark.parametrize(
    ("net", "owner", "name", "words"),
    [
        (DETECTOR + layer("after", "AbsVal", "y"), "y", "net.air", "a layer reads its detections"),
        (DETECTOR.replace("nms_threshold", "eta: 0.9 nms_threshold"), "y", "net.air", "leave out `op=ge`"),
        (DETECTOR, "loc", "net.air", "`loc` has no setting `op`"),
        (DETECTOR, "y", "net.onnx", "AIR"),
    ],
    ids=["reader", "settings", "other-layer", "onnx"],
)
def test_what_the_op_cannot_do_is_refused(tmp_path, net, owner, name, words):
    with pytest.raises(caffe_parser.ConversionError, match=words):
        saved(tmp_path, net, owner, name=name)


def test_a_map_too_large_for_ges_pooling_gets_plain_ops(tmp_path):
    assert "a map of at most 80 by 80" in "".join(saved(tmp_path, pooling(81), "y").notes)
    assert "ROIPooling" not in {op.type for op in ge_file.read(tmp_path / "net.air").ops}


def test_there_is_no_third_op(tmp_path):
    with pytest.raises(caffe_parser.ConversionError, match="give plain or ge"):
        load(tmp_path, DETECTOR, set=["y.op=GE"])
