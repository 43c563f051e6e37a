import pytest

from caffe_parser import ConversionError
from caffe_parser.diagnostics import Diagnostic, Place
from caffe_parser.service.client.connection import Client
from caffe_parser.service.client.layer_places import with_layer
from caffe_parser.service.client.options import CompileOptions
from caffe_parser.service.protocol.aipp import read_aipp
from caffe_parser.service.server.compilers.atc_log import read_problems
from tests.service.models import saved
from tests.service.servers import CHIP, posix_only, processes_in, refusal, seen_by_atc, send, wait_until_ended

pytestmark = posix_only


def test_the_offer_comes_from_the_installation(atc_server):
    offer = Client(CompileOptions.read({"server": atc_server.address}), print).capabilities()
    assert (offer.compiler, offer.compiler_version, offer.result_suffix) == ("atc", "8.1.RC1", ".om")
    assert (offer.min_opset, offer.max_opset, offer.limits.upload_bytes) == (11, 18, 20_000_000)
    assert offer.soc_versions == [CHIP, "Ascend910B1", "Ascend999"]


def test_it_runs_in_a_private_folder_and_leaves_nothing(atc_server, tmp_path):
    processes = []
    model = saved(tmp_path, "leave_child")
    om = send(atc_server.address, model, watch=lambda event: processes.extend(processes_in(event.text)))
    assert om.startswith(b"IMOD")
    assert om.endswith(model.read_bytes())
    assert seen_by_atc(om)["folder_mode"] == 0o700
    assert set(seen_by_atc(om)["flags"]) == {"framework", "model", "output", "soc_version"}
    wait_until_ended(processes)
    atc_server.wait_until_clean()


def test_an_input_name_stays_text(atc_server, tmp_path):
    name = f"$(touch {tmp_path}/ran) --output=x"
    shapes = [{"name": name, "dims": [1]}]
    problem = refusal(send, atc_server.address, saved(tmp_path), ascend={"input_shape": shapes})
    assert (problem.code, name in problem.message) == ("E10016", True)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("ascend", "code"),
    [
        ({"soc_version": ""}, "not-offered"),
        ({"soc_version": "Ascend310"}, "not-offered"),
        ({"soc_version": "../Ascend310P3"}, "bad-option"),
        ({"precision_mode": "force_fp32 --output=/x"}, "bad-option"),
        ({"output_type": "add:0:FP16"}, "bad-option"),
        ({"dynamic_batch_size": [1]}, "bad-option"),
        ({"dynamic_batch_size": [0, 1]}, "bad-option"),
        ({"dynamic_batch_size": [1, 2]}, "bad-job"),
        ({"input_shape": [{"name": "x:1;y", "dims": [1]}]}, "bad-job"),
        ({"input_shape": [{"name": "x\0", "dims": [1]}]}, "bad-job"),
        ({"input_shape": [{"name": "x", "dims": [-2]}]}, "bad-job"),
        ({"flags": {"output": "elsewhere"}}, "not-offered"),
        ({"flags": {"fusion_switch_file": "switches.cfg"}}, "not-offered"),
        ({"flags": {"log": "info --output=x"}}, "bad-option"),
        ({"flags": {"out_nodes": "add:0\n"}}, "bad-option"),
        ({"aipp": 'aipp_op { file: "/somewhere" }'}, "bad-aipp"),
    ],
)
def test_only_known_options_reach_it(atc_server, tmp_path, ascend, code):
    events = []
    assert refusal(send, atc_server.address, saved(tmp_path), ascend=ascend, watch=events.append).code == code
    assert not events


def test_its_error_comes_back_with_its_code_and_solution(atc_server, tmp_path):
    problem = refusal(send, atc_server.address, saved(tmp_path), ascend={"soc_version": "Ascend999"})
    message = "Value [Ascend999] for parameter [--soc_version] is invalid."
    assert problem == Diagnostic("E10001", message, help="Try again.")


def test_a_crash_is_told_with_the_end_of_the_log(atc_server, tmp_path):
    problem = refusal(send, atc_server.address, saved(tmp_path, "crash"))
    assert (problem.code, problem.message) == ("compile-failed", "atc was killed by signal 9")
    assert "last words \\x1b[2J" in str(problem)


def test_success_without_a_whole_file_is_a_failure(atc_server, tmp_path):
    assert "no whole .om" in refusal(send, atc_server.address, saved(tmp_path, "cut_short")).message


@pytest.mark.parametrize(
    "log",
    [
        "E10007: it is wrong.",
        "E10007: [PID: 10490] 2025-05-14-07:42:33.234.136 it is wrong.",
        "Invalid_Argument(E10007): it is wrong.",
        "[PID: 10490] 2025-05-14-07:42:33.234.136 Invalid_Argument(E10007): it is wrong.",
        "E10007: Inner Error!\nE10007  it is wrong.[FUNC:Run][FILE:pass.cc][LINE:12]",
        "E19999: Internal Error\nE10007 it is wrong.",
        "E10007: Internal Error!\n    it is wrong.",
        "E10007: Inner Error!\nE10007[PID: 1] 2025-05-14-07:42:33.234.136 (E10007): it is wrong.",
    ],
)
def test_each_form_of_error_is_read(log):
    lines = [
        "ATC run failed, Please check the detail log",
        *log.splitlines(),
        "    Possible Cause: this.",
        "",
    ]
    [problem] = read_problems(lines)
    assert (problem.code, problem.message) == ("E10007", "it is wrong.")
    assert problem.notes == ("Possible Cause: this.",)


@pytest.mark.parametrize(
    ("text", "layer"),
    [
        ("No parser is registered for Op [conv1, optype [ai.onnx::13::Conv]].", "conv1"),
        ("No parser is registered for Op [conv1/7x7/Pad, optype [ai.onnx::13::Pad]].", "conv1/7x7"),
        ("No supported Ops kernel and engine are found for [conv1], optype [Softmax].", "conv1"),
        ("Call InferShapeAndType for node:conv1(Conv2D) failed", "conv1"),
        ("op[conv1(Conv2D)] has a wrong filter", "conv1"),
        ("Could not find an implementation for Conv(11) node with name 'conv1'", "conv1"),
        ("Node (conv1) Op (Conv) [ShapeInferenceError]", "conv1"),
        ("IR for Op conv1 with optype Conv2D is not registered.", "conv1"),
        ("op[conv1_MaxPoolV3] has a wrong window", "conv1"),
        ("node:conv1/7x7/Pad_2_const_data_ascend_mbatch_batch_10(Const) failed", "conv1/7x7"),
        ("Op conv1_ascend_mbatch_batch_0.", "conv1"),
        ("op[conv1_2_Conv2D] has a wrong filter", ""),
        ("Optype [Softmax] of Ops kernel [AIcoreEngine] is unsupported.", ""),
        ("No supported Ops kernel and engine are found for [conv10], optype [Conv2D].", ""),
    ],
)
def test_an_error_names_a_layer_only_where_it_names_its_node(text, layer):
    places = {name: Place("net.prototxt", 3, name) for name in ("conv1", "conv1/7x7", "Softmax")}
    assert with_layer(Diagnostic("E19999", text), places).place.layer == layer


def test_an_aipp_file_as_people_save_it(tmp_path):
    text = '# 配置 a/b\r\naipp_op {\r\n aipp_mode : static\r\n related_input_name: "in/0"\r\n min_chn_0: 1e-3 }'
    (tmp_path / "aipp.cfg").write_bytes(text.encode("utf-8-sig"))
    assert read_aipp(tmp_path / "aipp.cfg") == text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("aipp_op {\n mean_chn0: 1 }", ["aipp.cfg:2", "`mean_chn_0`"]),
        ("aipp_op { input_format: /somewhere }", ["aipp.cfg:1", "`/` cannot stand here"]),
        ("# aipp_op { }", ["no `aipp_op`"]),
        pytest.param("#" * 70_000, ["64 KiB"], id="large"),
    ],
)
def test_a_wrong_aipp_file(tmp_path, text, words):
    (tmp_path / "aipp.cfg").write_text(text)
    with pytest.raises(ConversionError) as caught:
        read_aipp(tmp_path / "aipp.cfg")
    assert all(word in str(caught.value) for word in words)
