"""atc's command line for a job, and the further flags that a job may put on it."""

import re
from collections.abc import Mapping

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import ConversionError, Diagnostic

_FRAMEWORKS = {pb.FORMAT_AIR: 1, pb.FORMAT_ONNX: 5}
_LONGEST = 16_000  # characters in a value


def _list(item: str, separator: str) -> str:
    return f"{item}({separator}{item})*"


def _choice(*values: str) -> tuple[str, str]:
    return "|".join(values), " or ".join(values)


_NAME, _TYPE = r'[^;"]+', r"(FP(16|32)|DOUBLE|U?INT(8|16|32|64))"
_SWITCH, _TRUTH = _choice("0", "1"), _choice("true", "false")
_TRUTHS = _list(" *(true|false) *", ","), "true or false for each, with commas between"
# Each flag's pattern, and what it takes in words. proto/compile_service.proto lists the same.
FURTHER_FLAGS = {
    "input_format": _choice("NCHW", "ND", "NCDHW"),
    "input_shape": (_list(_NAME + ":" + _list(r"(-1|\d+(~\d+)?)", ","), ";"), "shapes, as in data:1~8,3,224,224"),
    "dynamic_dims": (_list(_list(r"\d+", ","), ";"), "a size for each -1, in sets such as 1,224;2,448"),
    "input_fp16_nodes": (_list(_NAME, ";"), "names with semicolons between"),
    "is_input_adjust_hw_layout": _TRUTHS,
    "out_nodes": (_list(_NAME, ";"), "outputs, as in conv1:0;conv2:0"),
    "output_type": (_list(rf"{_NAME}:\d+:{_TYPE}", ";"), "a type for each output, as in conv1:0:FP16"),
    "is_output_adjust_hw_layout": _TRUTHS,
    "save_original_model": _TRUTH,
    "host_env_os": (r"\w+", "a system, such as linux"),
    "host_env_cpu": (r"\w+", "a processor, such as aarch64"),
    "precision_mode_v2": _choice(
        "fp16", "origin", "cube_fp16in_fp32out", "mixed_float16", "mixed_bfloat16", "cube_hif8", "mixed_hif8"
    ),
    "op_select_implmode": _choice(
        "high_precision", "high_performance", "high_precision_for_all", "high_performance_for_all"
    ),
    "optypelist_for_implmode": (_list(r"\w+", ","), "op types with commas between"),
    "allow_hf32": _TRUTH,
    "deterministic": _SWITCH,
    "enable_small_channel": _SWITCH,
    "buffer_optimize": _choice("l1_optimize", "l2_optimize", "off_optimize"),
    "disable_reuse_memory": _SWITCH,
    "enable_single_stream": _TRUTH,
    "core_type": _choice("AiCore", "VectorCore"),
    "aicore_num": (r"\d+(\|\d+)?", "a number of cores"),
    "log": _choice("debug", "info", "warning", "error", "null"),
}


def check_values(flags: Mapping[str, str]) -> None:
    """Refuse each value that one of the `FURTHER_FLAGS` does not take."""
    problems = []
    for name in sorted(flags.keys() & FURTHER_FLAGS.keys()):
        value, (pattern, words) = flags[name], FURTHER_FLAGS[name]
        if len(value) > _LONGEST or not value.isprintable() or not re.fullmatch(pattern, value, re.ASCII):
            problems.append(Diagnostic("bad-option", f"--{name} cannot be `{value[:200]}`", help=f"it takes {words}"))
    if problems:
        raise ConversionError(*problems)


def command_line(job: pb.Job, model: str, output: str, aipp_file: str) -> list[str]:
    """atc's arguments. Each is one word, so no value can be taken for a flag."""
    options = job.ascend
    shapes = (f"{shape.name}:{','.join(map(str, shape.dims))}" for shape in options.input_shape)
    flags = {
        "framework": _FRAMEWORKS[job.format],
        "model": model,
        "output": output,
        "soc_version": options.soc_version,
        "precision_mode": options.precision_mode.lower(),
        "output_type": options.output_type.upper(),
        "input_shape": ";".join(shapes),
        "dynamic_batch_size": ",".join(map(str, options.dynamic_batch_size)),
        "dynamic_image_size": ";".join(f"{size.height},{size.width}" for size in options.dynamic_image_size),
        "insert_op_conf": options.aipp and aipp_file,
        **dict(sorted(options.flags.items())),
    }
    return [f"--{name}={value}" for name, value in flags.items() if value]
