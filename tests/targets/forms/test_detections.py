"""--detections."""

import re
from pathlib import Path

import numpy as np
import onnx
import pytest

import caffe_parser
from tests.nets import assert_refused, layer
from tests.padded import as_caffes
from tests.runtime import run_onnx
from tests.tables import BY_NAME, CASES

ROOT = Path(__file__).parents[3]


def detector(case, folder):
    graph = caffe_parser.load(*case.write(folder), **case.options)
    ends = [y.producer for y in graph.outputs.values()]
    is_plain = len(ends) == 1 and ends[0].type in ("DetectionOutput", "YoloDetectionOutput")
    return graph, ends[0] if is_plain and ends[0].attrs.get("share_location", True) else None


@pytest.mark.parametrize("case", [case for case in CASES if "DetectionOutput" in case.row["net"]], ids=repr)
def test_each_of_caffes_detections_is_among_the_decoded_rows(case, tmp_path):
    graph, node = detector(case, tmp_path)
    if node is None:
        pytest.skip("the net does not end in one plain detector")
    first_label = int(node.type == "YoloDetectionOutput")
    for run in case.runs:
        inputs = case.inputs(run)
        case.check(outputs := caffe_parser.run(graph, inputs), run)
        (table,) = run_onnx(caffe_parser.to_onnx(graph, detections="decoded"), inputs).values()
        assert table.shape[1::2] == (1, 4 + node.attrs["num_classes"])
        for image, label, score, *corners in next(iter(outputs.values()))[0, 0]:
            if label >= 0:
                rows = table[int(image), 0][:, [0, 1, 2, 3, 4 + int(label) - first_label]]
                assert np.isclose(rows, [*corners, score], 1e-4, 1e-5).all(axis=1).any()


def test_the_manuals_nms_finds_what_the_whole_model_does(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    caffe_parser.convert(
        ROOT / "examples/spots/deploy.prototxt", None, "decoded.onnx", detections="decoded", verify=True
    )
    pytest.importorskip("cv2")
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/targets.md").read_text("utf-8"), re.DOTALL)[0], {})
    assert capsys.readouterr().out == "1 0.99 [0.5  0.25 0.75 0.5 ]\n"


def test_rows_that_cannot_be_padded(tmp_path):
    assert_refused(
        tmp_path, "target-unsupported", ["no padded form"], BY_NAME["filter"].row["net"], detections="padded"
    )


def test_padded_rows_for_any_runtime(tmp_path):
    case = BY_NAME["detection-batch"]
    model = caffe_parser.to_onnx(caffe_parser.load(*case.write(tmp_path)), detections="padded")
    assert all(
        dim.dim_value for dim in onnx.shape_inference.infer_shapes(model).graph.output[0].type.tensor_type.shape.dim
    )
    case.check(as_caffes(run_onnx(model, case.inputs()), case.inputs()))


@pytest.mark.parametrize(
    ("name", "more", "words"),
    [
        ("detection-box-per-class", "", "boxes of its own"),
        ("detection-batch", layer("z", "AbsVal", "y"), "--outputs y"),
        ("proposal-cpp", "", "needs NMS"),
    ],
)
def test_what_cannot_be_decoded(tmp_path, name, more, words):
    assert_refused(tmp_path, "target-unsupported", [words], BY_NAME[name].row["net"] + more, detections="decoded")


@pytest.mark.parametrize(
    ("options", "words"), [({"target": "ascend"}, "padded or decoded"), ({"detections": "x"}, "none of")]
)
def test_a_wrong_kind(tmp_path, options, words):
    assert_refused(tmp_path, "bad-option", [words], **{"detections": "caffe", **options})
