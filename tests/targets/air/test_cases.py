"""Every row of tests/cases is refused for a listed reason, or gives Caffe's outputs by GE's meanings."""

import pytest

import caffe_parser
from tests.tables import BY_NAME, CASES
from tests.targets.air import ge_file
from tests.targets.air.ge_meanings import run_air

# Words of the refusal, and the cases that get it.
REASONS = {
    "size is static": "dynamic-interp-zoom dynamic-ssd-size priors-clustered-any-size",
    "last window lies outside": "pool-ave-window-outside",
    "only a run can tell": "filter",
    "nothing limits them": "yolo-v3-any-size",
}
REFUSED = {name: reason for reason, names in REASONS.items() for name in names.split()}
REFUSED |= {case.name: "only a run can tell|would count the padding" for case in CASES if case.row.get("unbounded")}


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
        assert problem.code in ("air-unsupported", "air-dynamic", "size-pinned", "target-unsupported")
        assert problem.place.layer
        assert "ONNX" in problem.help
    assert not (tmp_path / "net.air").exists()
