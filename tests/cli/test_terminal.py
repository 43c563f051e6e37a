"""Commands in a terminal of 80 columns."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from rich.cells import cell_len

from caffe_parser.columns import aligned, wrapped
from tests.batch.zoo import Zoo
from tests.nets import layer, source, write

LONG = "inception_resnet_v2_a10_3x3_2_reduce_branch"
CONVOLUTION = "convolution_param { num_output: 2048 kernel_size: 7 pad: 3 }"
NET = (
    source(16, 1024, 112, 112)
    + layer(LONG, "Convolution", "x", more=CONVOLUTION)
    + layer("第一个卷积层之后的激活函数", "ReLU", LONG)
    + layer("parts", "Slice", "x", "a b c d")
)


def in_terminal(*words):
    """The lines that stay on the screen."""
    screen, device = pytest.importorskip("pty").openpty()
    command, shown = [sys.executable, "-m", "caffe_parser", *map(str, words)], b""
    with subprocess.Popen(command, stdout=device, stderr=device, env={**os.environ, "COLUMNS": "80"}):
        os.close(device)
        with suppress(OSError):  # which is how Linux says that the command has ended
            while part := os.read(screen, 4096):
                shown += part
    os.close(screen)
    lines = [line.rpartition("\r")[2] for line in re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", shown.decode()).split("\r\n")]
    assert [line for line in lines if cell_len(line) > 80 and " " in line.strip()] == []  # a long path stays whole
    return lines


def piped(*words):
    command = [sys.executable, "-m", "caffe_parser", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, "COLUMNS": "80"}).stdout


def test_check_fits_and_a_pipe_gets_whole_rows(tmp_path):
    net, _ = write(tmp_path, NET)
    lines, whole = in_terminal("check", net), piped("check", net)
    assert " ".join(lines).split() == whole.split()
    assert any(line.endswith("102,762,496  20,624,432,955,392") for line in lines)
    assert re.search(rf"^{LONG} +Convolution .* 20,624,432,955,392$", whole, re.MULTILINE)


def test_a_fault_fits_with_its_mark_in_place(tmp_path):
    lines = in_terminal("check", write(tmp_path, NET.replace("pad:", "pod:"))[0])
    [at] = [n for n, line in enumerate(lines) if "^^^" in line]
    assert lines[at - 1][lines[at].index("^") :].startswith("pod: 3")


def test_layers_fits():
    assert " ".join(in_terminal("layers")).split() == piped("layers").split()


def test_batch_fits(tmp_path):
    zoo = Zoo(tmp_path)
    zoo.net_of(LONG, "Warp")
    zoo.jobs(
        zoo.job("a").replace("name: a", f"name: {LONG}").replace("out/a", f"out/{LONG}"),
        f"- {{net: {LONG}.prototxt, output: {LONG}.onnx}}\n",
    )
    lines = in_terminal("batch", zoo.file, "--workers=1")
    assert f"out/{LONG}.onnx" in " ".join(lines).split()
    assert lines[-2].startswith("1 converted, 0 skipped, 1 failed")


def test_a_long_cell_gets_a_line_of_its_own():
    rows = [("layer", "type", "size"), ("a", "ReLU", "1"), ("a_very_long_name", "TanH", "1,000")]
    assert aligned(rows, right=[2], width=20) == [
        "layer    type   size",
        "a        ReLU      1",
        "a_very_long_name",
        "         TanH  1,000",
    ]


def test_a_sentence_keeps_its_shapes_and_options_whole():
    line = "note: it has shape [1, 3, 224, 224], so give --input-shape"
    assert wrapped(line, 26) == ["note: it has shape", "      [1, 3, 224, 224], so", "      give --input-shape"]
