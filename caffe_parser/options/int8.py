"""Which options go with --int8."""

from caffe_parser.diagnostics import failure
from caffe_parser.options import Options

_FIRST_OPSET = 13  # with a step for each channel
_ONLY_WITH_IT = ("calibrate", "keep_float", "min_snr")


def check_int8(options: Options) -> None:
    """Refuse those that are missing, or that could have no effect."""
    if not options.int8:
        if given := [name for name in _ONLY_WITH_IT if name in options.record("save")]:
            message = f"--{given[0].replace('_', '-')} means nothing without --int8"
            raise failure("bad-option", message, "add --int8, or leave it out")
    elif not options.calibrate:
        help = "add --calibrate with a folder of some dozens of typical inputs"
        raise failure("bad-option", "--int8 needs to know the ranges of the net's values", help)
    elif options.fp16:
        raise failure("bad-option", "--int8 and --fp16 do not go together", "leave one of them out")
    elif options.opset < _FIRST_OPSET:
        message = f"opset {options.opset} cannot express int8 weights with a step for each channel"
        raise failure("opset-too-low", message, f"use --opset {_FIRST_OPSET} or a later one")
