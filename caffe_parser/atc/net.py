"""atc names inputs and outputs by layer, and has its own order for them. The rest of the package goes by blob."""

from pathlib import Path

from caffe_parser.diagnostics import ConversionError, did_you_mean, file_error, quoted
from caffe_parser.forks import BUILT_IN
from caffe_parser.frontend.phases import Phases
from caffe_parser.frontend.prototxt import read_prototxt
from caffe_parser.frontend.settings import Settings
from caffe_parser.graph import ComputeGraph
from caffe_parser.options import Options


class Net:
    """The layers of a prototxt, as far as their names go."""

    def __init__(self, path: Path) -> None:
        self.path, prototxt = path, read_prototxt(path)
        self.name, self.layers = prototxt.name, Phases(prototxt, BUILT_IN, Options(), Settings({}), []).layers
        self._writers = {top: layer for layer in self.layers for top in layer.top}  # the last of each blob

    def input(self, flag: str, name: str) -> str:
        """The blob of the input layer of that name. The blob's own name serves too."""
        sources = [layer for layer in self.layers if not layer.bottom and layer.top]
        blobs = {top: top for layer in sources for top in layer.top} | {layer.name: layer.top[0] for layer in sources}
        if name not in blobs:
            help = f"its input layers are {quoted(layer.name for layer in sources)}"
            raise self._refusal(f"--{flag}: the net has no input `{name}`", help)
        return blobs[name]

    def output(self, flag: str, wanted: str) -> str:
        """What --outputs calls `LAYER:INDEX`, or a top."""
        name, colon, index = (part.strip() for part in wanted.rpartition(":"))
        if not colon:
            if index not in self._writers:
                help = f"{did_you_mean(index, self._writers)}Give a top, or a layer and a number, as in conv1:0"
                raise self._refusal(f"--{flag}: the net has no top `{index}`", help)
            return index
        layers = {layer.name: layer for layer in self.layers}
        if name not in layers:
            help = f"{did_you_mean(name, layers)}Give a layer's name, or a top with no number"
            raise self._refusal(f"--{flag}: the net has no layer `{name}`", help)
        tops = {str(number): top for number, top in enumerate(layers[name].top)}
        if index not in tops:
            raise self._refusal(f"--{flag}: layer `{name}` has no top {index}", f"it has {len(tops)}, counted from 0")
        return tops[index] if self._writers[tops[index]] is layers[name] else f"{tops[index]}@{name}"

    def put_in_order(self, graph: ComputeGraph) -> None:
        """Input layers come before the net's own `input`s. Outputs that --out_nodes does not name follow the file."""
        declared = {
            top for layer in self.layers if layer.type == "Input" and "type" not in layer.block for top in layer.top
        }
        graph.inputs = dict(sorted(graph.inputs.items(), key=lambda item: item[0] in declared))
        for index, x in enumerate(graph.inputs.values()):
            x.producer.attrs["index"] = index
        if not graph.options.outputs:
            tops = [top for layer in self.layers for top in layer.top]
            # An output that has an input's name is called NAME_out.
            places = {f"{top}{suffix}": place for suffix in ("_out", "") for place, top in enumerate(tops)}
            graph.outputs = dict(sorted(graph.outputs.items(), key=lambda item: places.get(item[0], len(tops))))

    def _refusal(self, message: str, help: str) -> ConversionError:
        return file_error("bad-option", message, self.path, help)
