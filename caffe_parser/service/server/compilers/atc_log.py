"""atc's errors, from what it prints. Releases differ in how an error begins:

E10001: text
E10007: [PID: 10490] 2025-05-14-07:42:33.234.136 text
[PID: 10490] 2025-05-14-07:42:33.234.136 Invalid_Argument(E10001): text

Indented lines follow, with a possible cause, a solution and a traceback.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from caffe_parser.diagnostics import Diagnostic

_PROBLEMS, _NOTES = 20, 12
_NOISE = re.compile(
    r"\[PID: ?\d+\] ?|\d{4}-\d\d-\d\d-[\d:.]+ ?|\[(FUNC|FILE|LINE):[^\]]*\]"
    r"|TraceBack \(most recent call last\):"
)
_START = re.compile(r"(?:(?:\w*\()?(E[0-9A-Z]\d{4})\b\)?:? *)+(.*)")
_HEADING = re.compile(r"(Inner|Internal)[ _]Error[!.]?")
_NO_PARSER = "try another --opset or --format air, or cut the layer off with --outputs"
_NO_KERNEL = "try another --precision-mode or --format, or cut the layer off with --outputs"
# What a user of this client can do. For other codes, atc's own solution stands.
_REMEDIES = {
    **dict.fromkeys(("E11009", "E16002", "E19010", "EZ9010"), _NO_PARSER),
    **dict.fromkeys(("EZ3002", "EZ3003"), _NO_KERNEL),
    "E10501": "this CANN lacks the op: send the model with --format onnx",
}


def read_problems(log: Sequence[str]) -> list[Diagnostic]:
    """The first few distinct errors in the log, each with atc's own code."""
    problems: list[Diagnostic] = []
    for line in log:
        text = _NOISE.sub("", line).strip()
        if start := _START.match(text):
            if problems and _HEADING.fullmatch(problems[-1].message):
                problems.pop()  # only a heading for this line
            help = _REMEDIES.get(start[1], "look the code up in CANN's list of error codes")
            problems.append(Diagnostic(start[1], start[2], help=help))
        elif problems and text and line[0].isspace():
            last = problems[-1]
            if _HEADING.fullmatch(last.message):
                problems[-1] = replace(last, message=text)
            elif text.startswith("Solution:") and last.code not in _REMEDIES:
                problems[-1] = replace(last, help=text.removeprefix("Solution:").strip())
            elif len(last.notes) < _NOTES:
                problems[-1] = replace(last, notes=(*last.notes, text))
    return list(dict.fromkeys(problems))[:_PROBLEMS]
