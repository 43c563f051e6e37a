"""An --input-shape that has its channels last, which would otherwise be blamed on the first layer's weights."""

import shlex

from caffe_parser.diagnostics import Diagnostic
from caffe_parser.options import Options

_SYMPTOMS = ("weights-mismatch", "shape-mismatch", "size-pinned")
_CHANNELS = (1, 3, 4)


def blaming_channels_last(problems: list[Diagnostic], options: Options) -> list[Diagnostic]:
    """The problems, with that one cause in place of all that it explains."""
    causes = [
        _cause(name, shape)
        for name, shape in options.input_shape.items()
        if len(shape) == 4 and shape[3] in _CHANNELS and not {*shape[1:3]} & {*_CHANNELS}
    ]
    others = [problem for problem in problems if problem.code not in _SYMPTOMS]
    return [*causes, *others] if causes and len(others) < len(problems) else problems


def _cause(name: str, shape: tuple[int | str, ...]) -> Diagnostic:
    meant = shlex.quote(f"{name}:{','.join(str(shape[axis]) for axis in (0, 3, 1, 2))}")
    message = f"--input-shape gives `{name}` with its channels last (NHWC), and Caffe has them second"
    help = f"give --input-shape {meant}; with --input-layout nhwc, the model then takes its channels last"
    return Diagnostic("input-shape", message, help=help)
