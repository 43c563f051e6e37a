"""Every row of tests/cases is refused for a listed reason, or gives Caffe's outputs by GE's meanings."""

import pytest

import caffe_parser
from tests.tables import BY_NAME, CASES
from tests.targets.air import ge_file
from tests.targets.air.ge_meanings import run_air

# Words of the refusal, and the cases that get it.
REASONS = {
    "top_k is": "argmax-axis-top-k argmax-axis-values argmax-top-k argmax-values size-slice-argmax",
    "number of axes": "conv-3d deconv-3d video-convolution",
    "`PoolingND`": """video-pooling-averages-the-padding video-pooling-drops-a-window-in-the-padding
        video-pooling-rounds-up""",
    "needs eta 1": "detection-adaptive-threshold",
    "needs background_label_id 0": "detection-background-last",
    "needs share_location": "detection-box-per-class detection-no-background",
    "needs code_type CENTER_SIZE": "detection-corner-size detection-defaults",
    "needs three bottoms": "detection-refinedet",
    "size is static": "dynamic-interp-zoom dynamic-ssd-size priors-clustered-any-size",
    "last window lies outside": "pool-ave-window-outside",
    "`CTCBestPath`": """ctc-any-length ctc-blank-first ctc-blank-last ctc-indicators ctc-repeats-kept
        ctc-scores-at-any-length ctc-ties""",
    "`Filter`": "filter",
    "`MaxPoolWithMask`": "pool-global-mask pool-max-mask unpool-odd-size unpool-pad-out unpool-scale",
    "`PositionSensitivePooling`": "psroi-pooling",
    "`RegionProposal`": "proposal-cpp proposal-python proposal-python-scales",
    "`ReverseTime`": "reverse-time",
    "`ROIAlignAverage`": "roi-align-adaptive roi-align-sampled",
    "`ROIAlignGrid`": "roi-align-cascade",
    "`ROIPooling`": "roi-pooling",
    "`YoloDetectionOutput`": """yolo-v2 yolo-v2-defaults yolo-v2-keeps-a-score-at-the-threshold yolo-v2-nothing-found
        yolo-v2-suppresses-an-overlap-at-the-threshold yolo-v2-two-maps yolo-v3 yolo-v3-any-size
        yolo-v3-drops-a-score-at-the-threshold yolo-v3-mask-longer-than-the-boxes""",
}
REFUSED = {name: reason for reason, names in REASONS.items() for name in names.split()}


@pytest.mark.parametrize("no_optimize", [False, True], ids=["optimized", "as-imported"])
@pytest.mark.parametrize("case", [case for case in CASES if case.name not in REFUSED], ids=repr)
def test_file_gives_caffes_outputs(case, no_optimize, tmp_path):
    path = tmp_path / "net.air"
    summary = caffe_parser.convert(*case.write(tmp_path), path, no_optimize=no_optimize, **case.options)
    model = ge_file.read(path)
    for run in case.runs:
        case.check(run_air(model, summary, case.inputs(run)), run)


@pytest.mark.parametrize("name", REFUSED)
def test_refusal_names_the_layer_the_reason_and_onnx(name, tmp_path):
    case = BY_NAME[name]
    with pytest.raises(caffe_parser.ConversionError, match=REFUSED[name]) as raised:
        caffe_parser.convert(*case.write(tmp_path), tmp_path / "net.air", **case.options)
    for problem in raised.value.diagnostics:
        assert problem.code in ("air-unsupported", "air-dynamic")
        assert problem.place.layer
        assert "ONNX" in problem.help
    assert not (tmp_path / "net.air").exists()
