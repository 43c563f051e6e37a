"""AIPP files: text protobuf that tells the chip how to prepare pictures. No field of it names a file."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import webencodings

from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, did_you_mean, reading

AIPP_BYTES = 64 << 10
_FIELDS = {
    *("aipp_op", "aipp_mode", "related_input_rank", "related_input_name", "input_edge_idx", "input_format"),
    *("max_src_image_size", "support_rotation", "rotation_angle", "single_line_mode", "raw_rgbir_to_f16_n"),
    *("crop", "resize", "padding", "padding_value", "cpadding_value"),
    *(f"{name}_switch" for name in ("csc", "rbuv_swap", "ax_swap")),
    *(f"{side}_padding_size" for side in ("left", "right", "top", "bottom")),
    *(f"{n}_{axis}" for n in ("src_image_size", "load_start_pos", "crop_size", "resize_output") for axis in "wh"),
    *(f"{name}_chn_{channel}" for name in ("mean", "min", "var_reci") for channel in range(4)),
    *(f"{name}_bias_{channel}" for name in ("input", "output") for channel in range(3)),
    *(f"matrix_r{row}c{column}" for row in range(3) for column in range(3)),
}
_TOKEN = re.compile(
    r"""\#.* | related_input_name \s* : \s* (?P<name>"[^"\\\n]*" | '[^'\\\n]*')
      | (?P<field>\w+) \s* [:{] | \w+ | [\s{}\[\]:,;.+-] | (?P<stray>.)""",
    re.VERBOSE | re.ASCII,
)
_COMMENT_OR_INPUT = re.compile(r"""#.*|related_input_(name|rank)\s*:\s*("[^"]*"|'[^']*'|\w+)\s*[,;]?""")
_VALUE = re.compile(r"[\s\[]*([\w.+-]+)")


def read_aipp(path: Path) -> str:
    """The file's text, once `check_aipp` has passed it."""
    with reading(path), path.open("rb") as file:
        text: str = webencodings.decode(file.read(2 * AIPP_BYTES + 4), "utf-8")[0]  # UTF-16 takes twice the bytes
    check_aipp(text, str(path))
    return text


def aipp_ops(text: str) -> list[dict[str, str]]:
    """The fields of each `aipp_op`, as they are written, in a text that `check_aipp` has passed."""
    ops: list[dict[str, str]] = []
    for token in _TOKEN.finditer(text):
        if token["field"] == "aipp_op":
            ops.append({})
        elif ops and token["name"]:
            ops[-1]["related_input_name"] = token["name"][1:-1]
        elif ops and token["field"] and (value := _VALUE.match(text, token.end())):
            ops[-1][token["field"]] = value[1]
    return ops


def with_ranks(text: str, ranks: Sequence[int]) -> str:
    """The text with one of these ranks in each `aipp_op`, in place of what said which input it is for."""
    starts = [token.start() for token in _TOKEN.finditer(text) if token["field"] == "aipp_op"]
    ops = (_COMMENT_OR_INPUT.sub("", text[start:end]) for start, end in pairwise([*starts, len(text)]))
    return "".join(op.replace("{", f"{{ related_input_rank: {rank} ", 1) for op, rank in zip(ops, ranks, strict=True))


def check_aipp(text: str, file: str) -> None:
    """Let only known fields with plain values through. Whether the values fit together is for atc to say."""

    def refusal(message: str, help: str, line: int = 0) -> ConversionError:
        return ConversionError(Diagnostic("bad-aipp", message, Place(file, line), help))

    if len(text.encode()) > AIPP_BYTES:
        raise refusal("an AIPP file may hold 64 KiB", "give the text file that --insert_op_conf takes")
    seen = set()
    for token in _TOKEN.finditer(text):
        name, stray = token["field"], token["stray"]
        if stray or (name and name not in _FIELDS):
            line = text.count("\n", 0, token.start()) + 1
            if stray:
                help = "values are numbers or bare words; only related_input_name is in quotes"
                raise refusal(f"`{stray}` cannot stand here", help, line)
            help = f"{did_you_mean(name, _FIELDS)}The fields are those of atc's AIPP template"
            raise refusal(f"AIPP has no field `{name[:100]}`", help, line)
        seen.add(name)
    if "aipp_op" not in seen:
        raise refusal("there is no `aipp_op`", "write one `aipp_op { ... }` for each input that is a picture")
