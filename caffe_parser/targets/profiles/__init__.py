"""A module for each name that --target takes. It has a `target`, and nothing else lists it."""

from importlib import import_module
from pathlib import Path

from caffe_parser.diagnostics import ConversionError, Diagnostic, did_you_mean, failure, file_error
from caffe_parser.packages import modules_of
from caffe_parser.targets.formats import FORMATS, ONNX
from caffe_parser.targets.target import Target


def target_named(name: str) -> Target:
    """With no name, the default target."""
    if name and name not in (names := [file.stem for file in modules_of(__name__)]):
        help = f"{did_you_mean(name, names)}The targets are {', '.join(names)}"
        raise failure("bad-option", f"--target: there is no target `{name}`", help)
    target: Target = import_module(f"{__name__}.{name or ONNX.name}").target
    return target


def target_for(output: Path, name: str) -> Target:
    """The target of that name or, with none, the default one for the output's suffix."""
    if (suffix := output.suffix.lower()) not in FORMATS:
        help = f"end the name with {' or '.join(FORMATS)}; for an .om, use `compile`"
        raise file_error("cannot-write", "the output's suffix names no format", output, help)
    target = target_named(name or FORMATS[suffix].name).writing(suffix)
    if target.format.suffix != suffix:
        help = f"end the name with {target.format.suffix}, or choose another target"
        raise file_error("bad-option", f"the target `{name}` writes no {suffix} file", output, help)
    return target
