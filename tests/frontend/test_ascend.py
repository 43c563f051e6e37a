"""When a net is read as atc reads it, and what is refused there. tests/cases/ascend.yaml has the layers' values."""

import numpy as np
import pytest

from tests.nets import assert_refused, layer, load, outputs, refusal, source
from tests.tables import BY_NAME

PROPOSAL = BY_NAME["proposal-cpp"].row["net"]
YOLO, SSD = BY_NAME["ascend-yolo-v3-boxes"], BY_NAME["ascend-ssd-defaults"].row["net"]
MAP = source(1, 4, 4, 4)


def test_a_field_of_atcs_chooses_its_layout(tmp_path):
    assert load(tmp_path, PROPOSAL).outputs["y"].shape == (None, 5)
    assert load(tmp_path, PROPOSAL.replace("nms_thresh", "iou_threshold")).outputs["y"].shape == (1, 5, 50)


def test_a_layer_of_atcs_chooses_for_the_others_too(tmp_path):
    reorg, x = MAP + layer("z", "Reorg", "x", more="reorg_param { stride: 2 }"), np.arange(64, dtype="f4")
    darknets, atcs, asked = (
        outputs(load(tmp_path, net, outputs="z", **options), {"x": x.reshape(1, 4, 4, 4)})["z"].ravel().tolist()
        for net, options in ((reorg, {}), (reorg + layer("m", "BatchedMatMul", "x x"), {}), (reorg, {"fork": "ascend"}))
    )
    assert darknets != atcs == asked == x.reshape(4, 2, 2, 2, 2).transpose(2, 4, 0, 1, 3).ravel().tolist()


def test_its_yolo_is_not_offered_the_layer_of_nearly_that_name(tmp_path):
    net = MAP + layer("y", "YoloV3DetectionOutput", "x", more="yolov3_detection_output_param { classes: 3 }")
    assert "Yolov3DetectionOutput" not in str(refusal(tmp_path, net)[0])


@pytest.mark.parametrize(
    ("net", "words"),
    [
        (PROPOSAL, "no `nms_thresh`"),
        (BY_NAME["ascend-proposal-with-count"].row["net"].replace("num: true", "num: false"), "not asked for"),
        (SSD.replace("_param { } }", "_param { eta: 0.9 } }"), "atc refuses this too"),
        (YOLO.row["net"].replace("biases_high", "relative: false biases_high"), "picture's size twice"),
        (YOLO.row["net"].replace('bottom: "c0"', 'bottom: "o0"'), "not the first top of a Yolo"),
        (MAP + layer("y", "Yolo", "x", "a b c", "yolo_param { coords: 5 }"), "four coordinates"),
        (MAP + layer("y", "SpatialTransformer", "x", more="st_param { theta_1_1: 1 }"), "`theta_1_2` is not given"),
        (MAP + layer("y", "Correlation", "x x", more="correlation_param { groups: 2 }"), "`groups` cannot be 2"),
        (MAP + layer("y", "Reorg", "x", more="reorg_param { stride: 3 }"), "not multiples of the stride"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_refusals(tmp_path, net, words):
    assert words in str(refusal(tmp_path, net, fork="ascend")[0])


def test_the_forerunners_detector_takes_the_picture_from_the_proposals(tmp_path):
    """Each region wins the class that its row was given, and keeps its place, since its offsets are 0."""
    case = BY_NAME["proposal-python"]
    net = case.row["net"] + layer("best", "Slice", "y", "zero rest", "slice_param { slice_point: 1 }")
    net += layer("one", "Power", "zero", more="power_param { shift: 1 }") + layer("quiet", "Silence", "rest", "")
    net += layer("scores", "Concat", "zero one") + layer("offsets", "Tile", "zero", more="tile_param { tiles: 8 }")
    param = "detection_output_param { num_classes: 2 nms_threshold: 0.99 confidence_threshold: 0.5 }"
    net += layer("last", "FSRDetectionOutput", "scores offsets y", "count boxes", param)
    found = outputs(load(tmp_path, net, outputs="y,count,boxes"), case.inputs())
    assert found["count"][0, :, 0].tolist() == [0, 236]
    np.testing.assert_allclose(np.sort(found["boxes"][0, 1, :236, :4], 0), np.sort(found["y"][:, 1:], 0), atol=1.01)
    assert_refused(
        tmp_path, "invalid-layer", ["proposal layer"], net.replace('"offsets" bottom: "y"', '"offsets" bottom: "rest"')
    )
