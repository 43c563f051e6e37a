"""atc names inputs and outputs by layer, and has its own order for them. The rest of the package goes by blob."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from caffe_parser.diagnostics import ConversionError, LayerError, did_you_mean, file_error, quoted
from caffe_parser.forks import BUILT_IN
from caffe_parser.frontend.phases import Phases
from caffe_parser.frontend.prototxt import Layer, Message, read_prototxt
from caffe_parser.frontend.settings import Settings
from caffe_parser.graph import ComputeGraph, Edge
from caffe_parser.options import Options

_INPUTS = ("Input", "DummyData")  # to atc; in Caffe the second is mostly a constant


class Net:
    """The layers of a prototxt, as far as their names go."""

    def __init__(self, path: Path) -> None:
        self.path, prototxt = path, read_prototxt(path)
        self.name, self.layers = prototxt.name, Phases(prototxt, BUILT_IN, Options(), Settings({}), []).layers
        self._writers = {top: layer for layer in self.layers for top in layer.top}  # the last of each blob
        # atc makes a layer of each of the net's own `input`s, and puts those after the file's layers.
        ordered = sorted(self.layers, key=lambda layer: layer.type == "Input" and "type" not in layer.block)
        self._tops = [(layer, top) for layer in ordered for top in layer.top]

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

    def dummy_shapes(self) -> dict[str, list[int]]:
        """The stated shape of each DummyData's top. As an `input_shape`, it makes the top an input, as it is to atc."""
        return {
            layer.top[0]: list(shape.dim)
            for layer, message in self._messages("DummyData")
            for shape in message.dummy_data_param.shape[:1]
            if layer.top
        }

    def settings(self) -> dict[str, str]:
        """atc gives a recurrent layer no inputs and outputs for its state, unless the prototxt has them."""
        hidden = (layer for layer, each in self._messages("LSTM", "RNN") if not each.recurrent_param.expose_hidden)
        return {f"{layer.type}.state": "zero" for layer in hidden}

    def outputs_to_load(self, named: Sequence[str]) -> list[str]:
        """atc keeps every input, where `load` keeps only those that an output needs. So each is loaded as an output."""
        if not named and all(self._writers[top].type not in _INPUTS for top in self._unread()):
            return []  # Caffe's own outputs, which leave out any losses
        inputs = [f"{top}@{layer.name}" for layer, top in self._tops if layer.type in _INPUTS]
        return list(dict.fromkeys([*(named or self._unread()), *inputs]))

    def arrange(self, graph: ComputeGraph, named: Sequence[str]) -> None:
        """Give the graph atc's inputs and outputs, in its order. `named` are the outputs in --out_nodes."""
        sources = [top for layer, top in self._tops if not layer.bottom]
        graph.inputs = _in_order(graph.inputs, sources)
        for index, x in enumerate(graph.inputs.values()):
            x.producer.attrs["index"] = index
        for name in set(graph.options.outputs) - set(named or self._unread()):
            del graph.outputs[name]
        if not named:
            last = [top for layer, top in self._tops if self._writers[top] is layer]
            # An output that is computed in place on an input is called NAME_out.
            names = [f"{top}_out" if top in graph.inputs and top not in graph.outputs else top for top in last]
            graph.outputs = _in_order(graph.outputs, names)

    def _messages(self, *types: str) -> Iterator[tuple[Layer, Message]]:
        for layer in self.layers:
            if layer.type in types:
                with suppress(LayerError):  # the import reports it
                    yield layer, layer.message()

    def _unread(self) -> list[str]:
        """atc's outputs where there is no --out_nodes. An input may be among them."""
        unread: dict[str, None] = {}
        for layer in self.layers:
            for bottom in layer.bottom:
                unread.pop(bottom, None)
            unread |= dict.fromkeys(layer.top)
        return list(unread)

    def _refusal(self, message: str, help: str) -> ConversionError:
        return file_error("bad-option", message, self.path, help)


def _in_order(values: dict[str, Edge], names: Sequence[str]) -> dict[str, Edge]:
    """Those that `names` lacks come last."""
    return {name: values[name] for name in names if name in values} | values
