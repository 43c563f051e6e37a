"""What a model's page shows beyond the report. It costs more to find out, so it waits until a page is asked for."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from caffe_parser.check.outline import OutlinedLayer, outline
from caffe_parser.diagnostics import ConversionError, Diagnostic, collecting
from caffe_parser.frontend import Imported
from caffe_parser.graph import ComputeGraph, Shape
from caffe_parser.options import Options
from caffe_parser.packages import modules_of
from caffe_parser.passes import optimized
from caffe_parser.preparation import prepared
from caffe_parser.targets import profiles
from caffe_parser.targets.formats import ONNX
from caffe_parser.verify.sizes import trial_shapes


@dataclass
class Overview:
    """Of a net that cannot be read, only the names of its files are known."""

    net: Path
    weights: Path | None
    files: Sequence[Path]  # all that were read
    name: str = ""
    layers: Sequence[OutlinedLayer] = ()
    lacks_weights: bool = False  # it learns values, and none were given
    options: dict[str, Any] = field(default_factory=dict)  # those that differ from the defaults
    target: str = ONNX.name
    suffix: str = ONNX.suffix
    refusals: dict[str, list[Diagnostic]] = field(default_factory=dict)  # by target; empty for one that takes the net
    feeds: dict[str, tuple[Shape, str]] = field(default_factory=dict)  # a shape and dtype for each input of the ONNX


def overview_of(net: Path, weights: Path | None, imported: Imported | None, is_valid: bool) -> Overview:
    """Every target is tried, unless the net itself has a fault. `is_valid` says that the chosen one took it."""
    if not imported:
        return Overview(net, weights, [path for path in (net, weights) if path])
    graph, options, defaults = imported.graph, imported.graph.options, Options()
    names = [each.name for each in fields(options) if each.name != "dump_passes"]
    learns = any(layer.learned and "blobs" not in layer.layer.block for layer in imported.layers)
    target = profiles.target_named(options.target)
    overview = Overview(
        net,
        weights,
        graph.sources,
        graph.name,
        list(outline(imported.layers)),
        learns and not imported.has_weights,
        {name: value for name in names if (value := getattr(options, name)) != getattr(defaults, name)},
        options.target or ONNX.name,
        target.format.suffix,
    )
    if not imported.problems:
        with suppress(ConversionError):  # a fault that the passes find is in the report, and is no target's own
            lean = optimized(graph)
            for name in (file.stem for file in modules_of(profiles.__name__)):
                overview.refusals[name] = [] if is_valid and name == overview.target else _refusals(lean, name)
        if target.format is ONNX:
            with suppress(ConversionError):  # no usual size suits its dynamic inputs
                shapes = trial_shapes(graph, {})
                as_bytes = [name for name, how in graph.preprocessing.items() if how.takes_bytes]
                overview.feeds = {
                    name: (shapes[x], "uint8" if name in as_bytes else "float32") for name, x in graph.inputs.items()
                }
    return overview


def _refusals(lean: ComputeGraph, name: str) -> list[Diagnostic]:
    """With the target's default options. The optional passes are the same for all, and have been run."""
    problems: list[Diagnostic] = []
    target, options = profiles.target_named(name), Options(target=name, no_optimize=True)
    with collecting(problems):
        target.lower(prepared(lean, target, options), options)
    return problems
