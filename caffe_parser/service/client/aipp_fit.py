"""Whether what an AIPP file makes of a picture is what the net takes."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, quoted
from caffe_parser.graph import ComputeGraph, Shape, show
from caffe_parser.graph.compute_graph import Preprocessing
from caffe_parser.service.protocol.aipp import aipp_ops

_GREY_FORMAT = "YUV400_U8"
_COLOUR_FORMATS = ("RGB888_U8", "XRGB8888_U8", "YUV420SP_U8")

Fault = tuple[str, str]  # a message, and its remedy


class AippOp(dict[str, str]):
    """The fields of one `aipp_op`."""

    def number(self, name: str, default: float = 0) -> float:
        """A field that holds no number is left to atc."""
        try:
            return float(self.get(name, "").removesuffix("f"))
        except ValueError:
            return default

    def is_on(self, name: str) -> bool:
        """Whether a switch is set."""
        return self.get(name, "").lower() in ("true", "t", "1")

    def channels(self, stem: str, default: float = 0) -> list[float]:
        """A number for each of three channels."""
        return [self.number(f"{stem}_chn_{channel}", default) for channel in range(3)]

    def input_of(self, graph: ComputeGraph) -> str | None:
        """The input that it prepares. A name may be the layer's, as in atc, or the blob's."""
        if "related_input_name" not in self:
            return dict(enumerate(graph.inputs)).get(int(self.number("related_input_rank")))
        names = {x.producer.place.layer: name for name, x in graph.inputs.items()} | {
            name: name for name in graph.inputs
        }
        return names.get(self["related_input_name"])


def fitted_aipp(graph: ComputeGraph, ascend: pb.AscendOptions, file: Path, model_names: Mapping[str, str]) -> str:
    """The file's text, with each input under its name in the model. It raises every way in which the two differ."""
    text, faults = ascend.aipp, list[Fault]()
    for op in map(AippOp, aipp_ops(text)):
        if (name := op.input_of(graph)) is None:
            help = f"its inputs, from rank 0, are {quoted(graph.inputs)}"
            faults.append(("the net has no such input as an `aipp_op` names", help))
            continue
        if name in ascend.flags.get("input_fp16_nodes", "").split(";"):
            faults.append((f"`{name}` cannot be both a picture and in --input_fp16_nodes", "leave one of them out"))
        faults += _faults(op, name, graph.inputs[name].shape, graph.preprocessing.get(name))
        for quote in "\"'" if "related_input_name" in op else "":
            text = text.replace(f"{quote}{op['related_input_name']}{quote}", f"{quote}{model_names[name]}{quote}")
    if faults:
        raise ConversionError(*(Diagnostic("bad-aipp", message, Place(str(file)), help) for message, help in faults))
    return text


def _faults(op: AippOp, name: str, shape: Shape, built_in: Preprocessing | None) -> Iterator[Fault]:
    takes = f"`{name}` is {show(shape)}"
    if len(shape) != 4 or shape[1] not in (1, 2, 3, 4):
        yield f"AIPP gives a picture, but {takes}", "name the picture with `related_input_rank`"
        return
    if op.get("aipp_mode") == "dynamic":  # the application gives the settings
        return
    for axis, side, size in (("h", "height", shape[2]), ("w", "width", shape[3])):
        if (given := _size(op, axis)) and given != size:
            remedy = f"make `src_image_size_{axis}`, or the cropped and padded size, {size}"
            help = (
                remedy if isinstance(size, int) else f"for a dynamic size, leave out `src_image_size_{axis}` and `crop`"
            )
            yield f"AIPP gives a {side} of {given:g}, but {takes}", help
    lower_rows = (op.number(f"matrix_r{row}c{column}") for row in (1, 2) for column in range(3))
    makes_grey = op.is_on("csc_switch") and not any(lower_rows)
    if shape[1] == 1 and op.get("input_format") in _COLOUR_FORMATS and not makes_grey:
        help = f"use `input_format: {_GREY_FORMAT}`, or a `csc_switch` whose matrix has only a first row"
        yield f"AIPP gives a picture in colour, but {takes}", help
    if shape[1] == 3 and op.get("input_format") == _GREY_FORMAT:
        yield f"AIPP gives a grey picture, but {takes}", f"use one of {quoted(_COLOUR_FORMATS)}"
    if built_in:
        shifts = any(op.channels("mean")) or any(op.channels("min"))
        swaps = op.is_on("rbuv_swap_switch") and "RGB" in op.get("input_format", "")
        twice = {
            "--mean": shifts and built_in.mean,
            "--scale": set(op.channels("var_reci", 1)) != {1} and built_in.scale != 1,
            "--swap-rb": swaps and built_in.swaps_rb,
        }
        for option in filter(twice.get, twice):
            yield f"AIPP does to `{name}` what {option} then does again", f"leave out {option}, or those fields"


def _size(op: AippOp, axis: str) -> float:
    """The picture's size after AIPP, or 0 if the file leaves it to the model."""
    size = (op.is_on("crop") and op.number(f"crop_size_{axis}")) or op.number(f"src_image_size_{axis}")
    if op.is_on("resize"):
        size = op.number(f"resize_output_{axis}")
    sides = ("top", "bottom") if axis == "h" else ("left", "right")
    return size and size + op.is_on("padding") * sum(op.number(f"{side}_padding_size") for side in sides)
