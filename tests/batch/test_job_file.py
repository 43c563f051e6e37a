import json
from pathlib import Path

import pytest
import yaml

from caffe_parser import ConversionError
from caffe_parser.batch.job_file import read_job_file
from caffe_parser.yaml_file import FILE_BYTES

JOB = "jobs:\n- net: a.prototxt\n  output: a.onnx\n"


def jobs_of(zoo, text):
    return read_job_file(zoo.write("jobs.yaml", text)).jobs


def faults_of(zoo, text):
    with pytest.raises(ConversionError) as caught:
        jobs_of(zoo, text)
    return caught.value.diagnostics


def test_a_job_overrides_its_anchors_and_they_the_defaults(zoo):
    text = """
        x-first: &first {opset: 11, level: 1}
        x-second: &second {opset: 12, level: 2, scale: 2, net: a.prototxt}
        defaults: {opset: 17, scale: 3, fp16: yes, mean: 1, output: 'out/{name}.onnx'}
        jobs:
          - {level: 5, <<: [*first, *second], name: x, mean: ~}
    """
    [job] = jobs_of(zoo, text)
    assert job.options == {"opset": 11, "level": 5, "scale": 2, "fp16": True}
    assert job.output == Path("out/x.onnx")


def test_a_matrix_gives_a_job_for_each_combination(zoo):
    text = """
        defaults: {net: a.prototxt, matrix: {fp16: [no, YES]}}
        jobs:
          - {name: a, output: '{name}-{opset}-{fp16}.onnx', matrix: {opset: [11, 13]}}
          - name: b{input_shape}
            output: '{weights}/{name}.onnx'
            fp16: true
            matrix: {weights: [w/one.caffemodel], input_shape: [{data: [N, 3]}, 'data:1,3']}
    """
    assert [(job.name, job.output.as_posix(), job.options["fp16"]) for job in jobs_of(zoo, text)] == [
        ("a (fp32, opset 11)", "a-11-fp32.onnx", False),
        ("a (fp32, opset 13)", "a-13-fp32.onnx", False),
        ("a (fp16, opset 11)", "a-11-fp16.onnx", True),
        ("a (fp16, opset 13)", "a-13-fp16.onnx", True),
        ("bNx3 (weights one)", "one/bNx3.onnx", True),
        ("b1x3 (weights one)", "one/b1x3.onnx", True),
    ]


def test_a_default_holds_only_where_it_can_and_no_check_is_claimed(zoo):
    text = """
        defaults: {net: a.prototxt, verify: true, opset: 11, server: 'localhost:1'}
        jobs: [{output: a.onnx}, {output: a.AIR}, {output: a.om}, {output: b.om, format: air}]
    """
    assert [(job.verify, sorted(job.options), "not verified" in str(job.notes)) for job in jobs_of(zoo, text)] == [
        (True, ["opset"], False),
        (False, [], True),
        (False, ["opset", "server"], True),
        (False, ["format", "server"], True),
    ]


CLEAN = "jobs:\n- net: m/a.prototxt\n  output: a.onnx\n  fp16: true\n  input_shape: {data: [1, 3, 8, 8]}\n"


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-le"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.replace("m/a.prototxt", r'"m\\a.prototxt"'),
        f"---\n{CLEAN}-\n...\n",
        CLEAN.replace("true", "Yes"),
        CLEAN.replace("true", "'on'"),
        CLEAN.replace("m/a", ".\\m\\a"),
        CLEAN.replace("{data: [1, 3, 8, 8]}", "data:1,3,8,8"),
        CLEAN.replace("{data: [1, 3, 8, 8]}", "\n    data: 1,3,8,8"),
        CLEAN + "  weights: ~\n",
        CLEAN.encode() + b"# caf\xe9\n",
    ],
)
def test_a_file_as_people_type_it_means_the_same(zoo, typed):
    assert [job.recipe() for job in jobs_of(zoo, typed)] == [job.recipe() for job in jobs_of(zoo, CLEAN)]


@pytest.mark.parametrize("name", ["1.10", "no", "007", "1e3", "12:30", "2024-01-02"])
def test_a_name_stays_as_typed(zoo, name):
    [job] = jobs_of(zoo, JOB + f"  name: {name}\n  outputs: [{name}]\n")
    assert (job.name, job.options["outputs"]) == (name, (name,))


@pytest.mark.parametrize("typed", ["~/w/a.caffemodel", "~\\w\\a.caffemodel"])
def test_a_tilde_begins_the_home_folder(zoo, typed):
    assert jobs_of(zoo, JOB + f"  weights: {typed}\n")[0].weights == Path.home() / "w" / "a.caffemodel"


def test_every_fault_is_found_at_its_line_and_once(zoo):
    text = """
        defaults:
          opset: 99
        jobs:
          - net: a.prototxt
            output: a.onnx
            wieghts: a.caffemodel
          - net: b.prototxt
            net: a.prototxt
            output: sub/../A.ONNX
          - {net: b.prototxt, output: c.onnx}
          - {net: b.prototxt, weights: c.onnx}
          - {net: b.prototxt, weights: c.onnx, output: d.onnx}
    """
    faults = faults_of(zoo, text)
    assert [(fault.place.line, fault.code) for fault in faults] == [
        (2, "bad-option"),
        (6, "unknown-key"),
        (8, "repeated-key"),
        (9, "repeated-output"),
        (10, "output-is-input"),
        (11, "missing-key"),
    ]
    assert "`weights`" in faults[1].help


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "no list of `jobs`"),
        ("job:\n- net: a\n", 1, "did you mean `jobs`"),
        ("jobs:\n- a.prototxt\n", 2, "not a mapping"),
        (JOB + "\tfp16: true\n", 4, "not tabs"),
        (JOB + "  fp16: maybe\n", 4, "neither true nor false"),
        (JOB + "  input_shape: {data: 1,3,8,9}\n", 4, "a comma ends the value"),
        (JOB + '  weights: "w\\net.caffemodel"\n', 4, "backslash"),
        (JOB + "  weights: " + "a/" * 600, 4, "limit of 1024"),
        (JOB + "  weights: !!python/object/apply:os.getcwd []\n", 4, "no tags"),
        (JOB + "  <<: *absent\n", 4, "no finished anchor"),
        (JOB + "  mean: &loop [*loop]\n", 4, "no finished anchor"),
        (JOB + "  <<: 3\n", 4, "only mappings"),
        (JOB + "  soc_version: Ascend310\n", 4, "compile server"),
        (JOB + "  matrix: {opset: 11}\n", 4, "no list"),
        (JOB + "  matrix: {opset: [11, 13]}\n", 3, "each `{key}`"),
        (JOB + "state: notes.txt\n", 4, ".state"),
        (JOB + "---\n" + JOB, 5, "second document"),
        (JOB.replace("a.onnx", "a.pb"), 3, "names no format"),
        (JOB.replace("a.onnx", "a{name.__class__}.onnx"), 3, "no value for"),
        (JOB.replace("a.onnx", "a.om"), 2, "no `server`"),
        (JOB.replace("a.onnx", "a.om") + "  server: localhost:1\n  tls_key: k\n", 2, "go together"),
        (JOB.replace("a.onnx", "a.air") + "  verify: true\n", 4, "only an .onnx"),
        (JOB.replace("a.onnx", "a{fp16}.air") + "defaults: {matrix: {fp16: [no, yes]}}\n", 2, "`fp16: ~`"),
        (JOB.encode() + b"  name: caf\xe9\n", 4, "not UTF-8"),
        (JOB.encode("utf-16-le"), 0, "UTF-8"),
        ((JOB + "  fp16: 也许\n").encode("utf-16"), 4, "`也许` is neither"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_fault_names_its_cause(zoo, text, line, words):
    assert any(fault.place.line == line and words in str(fault) for fault in faults_of(zoo, text))


ESCAPED = ["PNet", "Net", "LeNet", "_old", "x64", "x86", "xception", "u2028", "alexnet", "train", "enet", "0", "models"]


@pytest.mark.parametrize("name", ESCAPED)
@pytest.mark.parametrize(
    "line",
    [
        'output: "out\\%s.onnx"',
        'name: "out\\%s"',
        'weights: "w\\%s.caffemodel"',
        'layer_weights: {fc: [w.npy, "w\\%s.npy"]}',
        'matrix: {mean: ["m\\%s.npy"]}',
    ],
)
def test_a_windows_path_in_double_quotes_is_refused(zoo, line, name):
    head = "# 模型 😀\r\ndefaults: {net: a.prototxt, name: a, output: '{name}.onnx'}\r\njobs:\r\n- "
    assert any("single quotes" in str(fault) for fault in faults_of(zoo, head + line % name))


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump, lambda data: yaml.safe_dump(data).replace("xE9", "xe9")])
@pytest.mark.parametrize("name", ["café für", "模型\u3000一", "out\\_old\\x64\\PNet"])
def test_the_escapes_that_programs_write_are_read(zoo, dump, name):
    [job] = jobs_of(zoo, dump({"jobs": [{"net": "a.prototxt", "output": f"{name}.onnx"}]}))
    assert job.output.as_posix() == name.replace("\\", "/") + ".onnx"


def test_an_output_that_links_to_an_input_is_refused(zoo):
    (zoo.folder / "a.onnx").symlink_to("a.prototxt")
    assert [fault.code for fault in faults_of(zoo, JOB)] == ["output-is-input"]


LIMITS = {
    "aliases": "x-0: &a0 [x]\n" + "".join(f"x-{n + 1}: &a{n + 1} [{f'*a{n},' * 99}]\n" for n in range(9)),
    "merges": "x-0: &a0 {k: v}\n" + "".join(f"x-{n + 1}: &a{n + 1} {{<<: [{f'*a{n},' * 99}]}}\n" for n in range(6)),
    "nesting": "x-deep: " + "[" * 100,
    "nesting by aliases": "x-0: &a0 [x]\n" + "".join(f"x-{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99)),
    "matrix": "defaults:\n  matrix:\n" + "".join(f"    {k}: {list(range(999))}\n" for k in ("level", "scale", "mean")),
    "defaults": f"defaults: {{stage: {'s' * 10**6}, matrix: {{level: {list(range(99))}}}}}\n",
    "bytes": "#" * FILE_BYTES + "\n",
}


@pytest.mark.parametrize("excess", LIMITS)
def test_a_file_past_a_limit_is_refused(zoo, excess):
    assert "too-large" in [fault.code for fault in faults_of(zoo, LIMITS[excess] + JOB)]
