"""The model options, defined once for the command line, the Python API and batch files."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeVar

from caffe_parser.diagnostics import ConversionError, Diagnostic, did_you_mean
from caffe_parser.options import readers
from caffe_parser.options.readers import OPSETS

__all__ = ["EXTRACT_OPTIONS", "OPSETS", "Options", "Stage", "option"]

Stage = Literal["load", "save", "compile", "job"]
Kind = TypeVar("Kind", bound="Options")

# Those that choose the layers, or help to read them. The others change what a prototxt cannot say.
EXTRACT_OPTIONS = ("input_shape", "outputs", "level", "stage", "fork", "set", "plugin", "proto")


def option(
    default: Any, stage: Stage, read: Callable[[Any], Any], help: str, metavar: str = "", repeat: bool = False
) -> Any:
    """A field of `Options` or of a subclass. One with no `metavar` is a switch."""
    metadata = {"stage": stage, "read": read, "help": help, "metavar": metavar, "repeat": repeat}
    if default == {}:
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Options:
    """Make one with `Options.read`. Those of stage "load" shape the graph, and the others its file."""

    input_shape: Mapping[str, tuple[int | str, ...]] = option(
        {}, "load", readers.read_input_shapes, "An input's shape; -1 or a name is a dynamic size.", "NAME:1,3,H,W", True
    )
    outputs: tuple[str, ...] = option(
        (), "load", readers.read_names, "Blobs to keep, or BLOB@LAYER; the rest is not looked at.", "A,B", True
    )
    level: int = option(0, "load", readers.read_integer, "Caffe's net level, for include and exclude rules.", "N")
    stage: tuple[str, ...] = option(
        (), "load", readers.read_names, "A stage of Caffe's net state, for include and exclude rules.", "NAME", True
    )
    fork: str = option("", "load", readers.read_text, "The Caffe that the net was written for.", "NAME")
    set: Mapping[str, str] = option(
        {},
        "load",
        readers.read_settings,
        "What the files cannot say, such as a fork's dialect.",
        "LAYER.KEY=VALUE",
        True,
    )
    layer_weights: Mapping[str, tuple[Path, ...]] = option(
        {}, "load", readers.read_layer_weights, "A layer's blobs, from NumPy files.", "LAYER=A.npy,B.npy", True
    )
    fill_missing: bool = option(
        False, "load", readers.read_switch, "Give layers that have no weights the values of their fillers, seeded."
    )
    dequantize: bool = option(
        False,
        "load",
        readers.read_switch,
        "Read a quantized net of AMCT, Intel, Ristretto, TI or Xilinx as the float net.",
    )
    mean: tuple[float, ...] | Path | None = option(
        None,
        "load",
        readers.read_mean,
        "Subtract numbers, a .npy or a .binaryproto, in the net's channel order.",
        "MEAN",
    )
    scale: float | tuple[float, ...] = option(
        1.0, "load", readers.read_scale, "Multiply the input by this after the mean, or each channel by its own.", "S"
    )
    swap_rb: bool = option(False, "load", readers.read_switch, "Reverse the input's channels, before the mean.")
    input_type: str = option(
        "float32", "load", readers.one_of("float32", "uint8"), "uint8 takes a picture's bytes as they are.", "TYPE"
    )
    input_layout: str = option(
        "nchw", "load", readers.one_of("nchw", "nhwc"), "nhwc takes a picture with its channels last.", "LAYOUT"
    )
    plugin: tuple[Path | str, ...] = option(
        (), "load", readers.read_plugins, "Python code that registers your own layers.", "FILE_OR_MODULE", True
    )
    proto: Path | None = option(
        None,
        "load",
        readers.read_path,
        "The fork's caffe.proto, for plugins, custom ops and a caffemodel alone.",
        "FILE",
    )
    python_path: tuple[Path, ...] = option(
        (),
        "load",
        readers.read_paths,
        "Convert Python layers from their source in this folder, which is run.",
        "DIR",
        True,
    )
    python_version: int | None = option(
        None, "load", readers.read_python_version, "The Python that those layers were written for.", "2|3"
    )
    custom_op: tuple[str, ...] = option(
        (), "load", readers.read_names, "Emit layers of this type as nodes of a custom domain.", "TYPE", True
    )
    target: str = option("", "save", readers.read_text, "The runtime to write for; see docs/targets.md.", "NAME")
    detections: str = option(
        "",
        "save",
        readers.one_of("caffe", "padded", "decoded"),
        "A detector's rows: caffe, padded to a fixed number, or decoded, with no NMS. The target has a default.",
        "KIND",
    )
    opset: int = option(13, "save", readers.read_opset, "The ONNX opset, 7 to 21; 13 by default.", "N")
    fp16: bool = option(
        False, "save", readers.read_switch, "Half-precision weights and arithmetic; inputs and outputs stay float32."
    )
    int8: bool = option(False, "save", readers.read_switch, "8-bit weights and arithmetic; see docs/int8.md.")
    calibrate: Mapping[str, Path] = option(
        {}, "save", readers.read_samples, "For --int8: a folder of typical inputs, or a .npy.", "[NAME=]SAMPLES", True
    )
    ranges: Path | None = option(
        None, "save", readers.read_path, "For --int8: ranges from TensorRT, ncnn, AMCT or --save-ranges.", "FILE"
    )
    save_ranges: Path | None = option(None, "save", readers.read_path, "For --int8: also write its ranges.", "FILE")
    keep_float: tuple[str, ...] = option(
        (), "save", readers.read_names, "For --int8: layers to leave in float.", "LAYER", True
    )
    min_snr: float | None = option(
        None, "save", readers.read_number, "The signal-to-noise ratio that an int8 model must reach.", "DB"
    )
    no_optimize: bool = option(False, "save", readers.read_switch, "Skip the optional passes.")
    dump_passes: Path | None = option(
        None, "save", readers.read_path, "Write a Graphviz picture and a summary after each pass.", "DIR"
    )

    @classmethod
    def read(cls: type[Kind], given: Mapping[str, Any], stage: Stage | None = None) -> Kind:
        """Options from their raw values, None meaning the default. With `stage`, only that stage's."""
        known = {each.name: each.metadata for each in fields(cls)}
        values, problems = {}, []
        for name, value in given.items():
            if name not in known:
                help = f"{did_you_mean(name, known)}The options are listed in docs/reference.md"
                problems.append(Diagnostic("bad-option", f"there is no option `{name}`", help=help))
            elif stage not in (None, known[name]["stage"]):
                help = f"pass it to `{known[name]['stage']}` or `convert`"
                problems.append(Diagnostic("bad-option", f"`{stage}` does not take `{name}`", help=help))
            elif value is not None:
                try:
                    values[name] = known[name]["read"](value)
                except ValueError as error:
                    problems.append(Diagnostic("bad-option", f"{name}: {error}", help=known[name]["help"]))
        if problems:
            raise ConversionError(*problems)
        return cls(**values)

    @classmethod
    def names(cls, stage: Stage) -> list[str]:
        return [each.name for each in fields(cls) if each.metadata["stage"] == stage]

    def files(self) -> list[Path]:
        """The files and folders that the options name as inputs."""
        weights = [path for paths in self.layer_weights.values() for path in paths]
        named = (self.mean, self.proto, *self.plugin, *weights, self.ranges, *self.calibrate.values())
        return [path for path in named if isinstance(path, Path)]

    def record(self, stage: Stage) -> dict[str, str]:
        """What differs from the defaults, for a model's metadata. Paths are the user's own and are left out."""
        default = Options()
        return {
            each.name: _as_json(value)
            for each in fields(self)
            if each.metadata["stage"] == stage
            and each.name not in ("dump_passes", "save_ranges")
            and (value := getattr(self, each.name)) != getattr(default, each.name)
        }


def _as_json(value: Any) -> str:
    import json  # a conversion with no options does without

    return json.dumps(value, sort_keys=True, default=lambda _: "<file>")
