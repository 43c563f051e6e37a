"""Imitates Huawei's atc, by its documentation: flags, output names, messages and exit codes.

It was never compared with the real program, and compiles nothing: its .om is a header, a line of JSON with
what it was given, and the model's bytes. A node's name asks for a behaviour: see `misbehave`.
"""

import json
import os
import re
import signal
import struct
import subprocess
import sys
import time
from pathlib import Path

import onnx

from caffe_parser._generated import ge_ir_pb2

FLAGS = {
    "framework": r"[15]",
    "model": r"[\w./-]+",
    "output": r"[\w./-]+",
    "insert_op_conf": r"[\w./-]+",
    "soc_version": r"Ascend(310|310B[1-4]|310P[13]|910A|910B[1-4]?|910_9391)",
    "input_shape": r"[^;]+:[-~\d]+(,[-~\d]+)*(;[^;]+:[-~\d]+(,[-~\d]+)*)*",
    "dynamic_dims": r"[\d,]+(;[\d,]+){1,99}",
    "input_format": r"NCHW|NCDHW|ND",
    "input_fp16_nodes": r".+",
    "out_nodes": r"[^;:]+:\d+(;[^;:]+:\d+)*",
    "save_original_model": r"true|false",
    "precision_mode_v2": r"fp16|origin|mixed_b?float16",
    "enable_small_channel": r"[01]",
    "log": r"debug|info|warning|error|null",
    "fusion_switch_file": r"[\w./-]+",
    "flag_of_a_later_release": r".+",
    "dynamic_batch_size": r"\d+(,\d+){1,99}",
    "dynamic_image_size": r"\d+,\d+(;\d+,\d+){1,99}",
    "output_type": r"(([^;:]+:\d+:)?(FP32|FP16|DOUBLE|U?INT(8|16|32|64));?)+",
    "precision_mode": r"force_fp(16|32)|cube_fp16in_fp32out|allow_fp32_to_(fp|bf)16|must_keep_origin_dtype"
    r"|allow_mix_precision(_fp16|_bf16)?",
}


def fail(code, text, *details):
    print("ATC run failed, Please check the detail log, Try 'atc --help' for more information")
    print(f"{code}: [PID: {os.getpid()}] 2025-05-14-07:42:33.234.136 {text}")
    for detail in details:
        print(f"        {detail}")
    sys.exit(255)


def read_flags():
    flags = {}
    if sys.argv[1:] == ["--help"]:
        print(*(f"  --{name}" for name in FLAGS), sep="\n")
        sys.exit(0)
    for argument in sys.argv[1:]:
        name, _, value = argument.removeprefix("--").partition("=")
        if not argument.startswith("--") or name in flags or not re.fullmatch(FLAGS.get(name, "(?!)"), value):
            fail("E10001", f"Value [{value}] for parameter [--{name}] is invalid.", "Solution: Try again.")
        flags[name] = value
    for name in ("framework", "model", "output", "soc_version"):
        if name not in flags:
            fail("E10007", f"[--{name}] is required.")
    return flags


def read_model(flags):
    """Each node's type by its name, and each input's shape."""
    path = Path(flags["model"])
    if flags["framework"] == "1":
        if path.suffix != ".air":
            fail("E10041", f"Failed to load the model from [{path}].")
        ops = ge_ir_pb2.ModelDef.FromString(path.read_bytes()).graph[0].op
        inputs = {op.name: list(op.input_desc[0].shape.dim) for op in ops if op.type == "Data"}
        return {op.name: op.type for op in ops}, inputs
    model = onnx.load(path)
    opset = next(entry.version for entry in model.opset_import if not entry.domain)
    for node in model.graph.node:
        if not 11 <= opset <= 18 or node.op_type in ("Loop", "Scan", "RNN"):
            kind = f"ai.onnx::{opset}::{node.op_type}"
            fail("E19010", f"No parser is registered for Op [{node.name}, optype [{kind}]].")
    inputs = {i.name: [dim.dim_value or -1 for dim in i.type.tensor_type.shape.dim] for i in model.graph.input}
    return {node.name: node.op_type for node in model.graph.node}, inputs


def check_shapes(flags, inputs):
    """Whether the model stays dynamic."""
    entries = [entry.rpartition(":") for entry in flags.get("input_shape", "").split(";") if entry]
    given = {name: [-1 if "~" in size else int(size) for size in sizes.split(",")] for name, _, sizes in entries}
    for name in given.keys() - inputs.keys():
        fail("E10016", f"Opname [{name}] specified in [--input_shape] is not found in the model.")
    if any(-1 in dims and name not in given for name, dims in inputs.items()):
        fail("E10001", "Value [-1] for parameter [input shape] is invalid.")
    dynamic = [[axis for axis, size in enumerate(dims) if size == -1] for dims in given.values() if -1 in dims]
    wanted = [axes for name, axes in (("dynamic_batch_size", [0]), ("dynamic_image_size", [2, 3])) if name in flags]
    if len(wanted) > 1 or (wanted and (not dynamic or any(axes != wanted[0] for axes in dynamic))):
        fail("E10002", "Value for parameter [--input_shape] does not fit the dynamic sizes.")
    return bool(dynamic and not wanted and "dynamic_dims" not in flags)


def check_names(flags, nodes, inputs):
    outputs = flags.get("out_nodes", "").split(";")
    halves = flags.get("input_fp16_nodes", "").split(";")
    unknown = {*halves} - {*inputs} | {output.rpartition(":")[0] for output in outputs} - {*nodes, *inputs}
    for name in unknown - {""}:
        fail("E10016", f"Opname [{name}] is not found in the model.")
    for entry in flags.get("output_type", "").split(";"):
        if ":" in entry and entry.rpartition(":")[0] not in outputs:
            fail("E10001", f"Value [{entry}] for parameter [--output_type] is invalid.")


def misbehave(nodes):
    control = Path(os.environ["FAKE_ATC_CONTROL"])
    if "hold" in nodes or "leave_child" in nodes:
        child = subprocess.Popen([sys.executable, "-Sc", "import time; time.sleep(120)"])
        print(f"processes {os.getpid()} {child.pid}")
    if "hold" in nodes:
        for _ in range(6000):
            if (control / "release").exists():
                break
            time.sleep(0.02)
    if "crash" in nodes:
        print("last words \x1b[2J")
        os.kill(os.getpid(), signal.SIGKILL)
    for name, kind in nodes.items():
        if name.startswith("no_kernel"):
            fail(
                "EZ3002",
                f"Optype [{kind}] of Ops kernel [AIcoreEngine] is unsupported.",
                "Possible Cause: The operator type is unsupported.",
                "TraceBack (most recent call last):",
                f"No supported Ops kernel and engine are found for [{name}_{kind}V3_ascend_mbatch_batch_0], "
                f"optype [{kind}].",
            )


def main():
    sys.stdout.reconfigure(line_buffering=True)
    print("ATC start working now, please wait for a moment.")
    flags = read_flags()
    nodes, inputs = read_model(flags)
    is_dynamic = check_shapes(flags, inputs)
    check_names(flags, nodes, inputs)
    misbehave(nodes)
    seen = {
        "flags": flags,
        "aipp": Path(flags["insert_op_conf"]).read_text("utf-8") if "insert_op_conf" in flags else None,
        "has_token": "CAFFE_PARSER_TOKEN" in os.environ,
        "folder_mode": Path.cwd().stat().st_mode & 0o777,
    }
    if re.search(r"^[^#\n]*related_input_name\s*:\s*[\"'][^\"']", seen["aipp"] or "", re.MULTILINE):
        fail("E10052", "AIPP configuration is invalid: related_input_name is only for Caffe models.")
    body = json.dumps(seen).encode() + b"\n" + Path(flags["model"]).read_bytes()
    header = struct.pack("<4sII172xQ64x", b"IMOD", 256, 0x20000000, len(body))
    output = Path(flags["output"] + ("_linux_x86_64.om" if is_dynamic else ".om"))
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(header + (body[:-1] if "cut_short" in nodes else body))
    if flags.get("save_original_model") == "true":
        Path(flags["output"] + "_original.om").write_bytes(header + body[::-1])
    print("ATC run success, welcome to the next use.")


if __name__ == "__main__":
    main()
