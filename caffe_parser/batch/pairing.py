"""Which prototxt goes with which caffemodel, among all those under a folder."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

from caffe_parser.diagnostics import ConversionError
from caffe_parser.forks import BUILT_IN
from caffe_parser.frontend import import_net
from caffe_parser.frontend.prototxt import read_prototxt
from caffe_parser.frontend.weights import read_weights
from caffe_parser.ops import OPS
from caffe_parser.options import Options

_WEIGHTS_SUFFIXES = (".caffemodel", ".caffemodel.h5")
_MISFITS = ("missing-weights", "weights-mismatch")
_TRIALS = 16  # imports in one folder for one caffemodel, the likeliest first


@dataclass(frozen=True)
class Pair:
    net: Path
    weights: Path | None
    rivals: tuple[Path, ...] = ()  # other nets that fit as well
    fits: bool = True


@dataclass
class Pairing:
    pairs: list[Pair] = field(default_factory=list)
    left_out: dict[Path, str] = field(default_factory=dict)  # with the reason


@dataclass(frozen=True)
class _Net:
    path: Path
    layers: frozenset[str]
    is_for_training: bool


def pair_models(folder: Path) -> Pairing:
    found, pairing = sorted(_files(folder)), Pairing()
    nets = [net for path in found if path.name.lower().endswith(".prototxt") and (net := _net(path, pairing))]
    by_stem = {(net.path.parent, stem(net.path).casefold()): net for net in nets}
    under: dict[Path, list[_Net]] = defaultdict(list)
    for net in nets:
        for parent in net.path.parents:
            under[parent].append(net)

    beside: dict[Path, dict[Path, frozenset[str]]] = defaultdict(dict)
    for weights in (path for path in found if path.name.lower().endswith(_WEIGHTS_SUFFIXES)):
        try:
            stored = beside[weights.parent][weights] = frozenset(read_weights(weights))
        except ConversionError as error:
            pairing.left_out[weights] = error.diagnostics[0].message
            continue
        namesake = by_stem.get((weights.parent, stem(weights).casefold()))
        if namesake and not namesake.is_for_training and _fits(namesake.path, weights):
            pairing.pairs.append(Pair(namesake.path, weights))
        elif pair := _by_layers(weights, stored, under):
            pairing.pairs.append(pair)
        elif guess := namesake or next((net for net in under[weights.parent] if _takes_most(net, stored)), None):
            pairing.pairs.append(Pair(guess.path, weights, fits=False))  # an option, such as the input's shape, may do
        else:
            pairing.left_out[weights] = "no prototxt fits it"

    paired = {pair.net for pair in pairing.pairs}
    for net in (net for net in nets if net.path not in paired):
        if _fits(net.path, None):
            pairing.pairs.append(Pair(net.path, None))
        elif shared := _shared_weights(net, beside[net.path.parent]):
            pairing.pairs.append(Pair(net.path, shared))
            pairing.left_out.pop(shared, None)
        else:
            pairing.left_out[net.path] = "it is the best fit for no caffemodel"
    return pairing


def stem(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".h5" else path.stem


def _files(folder: Path) -> list[Path]:
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return [file for file in files if not (file.is_fifo() or file.is_char_device())]


def _net(path: Path, pairing: Pairing) -> _Net | None:
    try:
        layers = read_prototxt(path).layers
    except ConversionError as error:
        pairing.left_out[path] = error.diagnostics[0].message
        return None
    is_for_training = any("include" in layer.block or layer.type.endswith("Loss") for layer in layers)
    return _Net(path, frozenset(layer.written_name for layer in layers), is_for_training)


def _by_layers(weights: Path, stored: frozenset[str], under: dict[Path, list[_Net]]) -> Pair | None:
    """From the nearest folder that has one, a net that takes most of the stored layers, in their shapes."""

    def rank(net: _Net) -> tuple[bool, int, float]:
        likeness = SequenceMatcher(None, stem(net.path).casefold(), stem(weights).casefold()).ratio()
        return net.is_for_training, len(stored - net.layers), -likeness

    tried: set[Path] = set()
    for folder in weights.parents:
        likely = [net for net in under[folder] if net.path not in tried and _takes_most(net, stored)]
        likely = sorted(likely, key=rank)[:_TRIALS]
        for index, net in enumerate(likely):
            tried.add(net.path)
            if _fits(net.path, weights):
                equals = [other.path for other in likely[index + 1 :] if rank(other)[:2] == rank(net)[:2]]
                return Pair(net.path, weights, tuple(path for path in equals if _fits(path, weights)))
    return None


def _shared_weights(net: _Net, beside: dict[Path, frozenset[str]]) -> Path | None:
    """One caffemodel may hold several nets, such as the stages of a cascade."""
    likely = [path for path, stored in beside.items() if stored & net.layers and not _takes_most(net, stored)]
    return next((path for path in likely[:_TRIALS] if not net.is_for_training and _fits(net.path, path)), None)


def _takes_most(net: _Net, stored: frozenset[str]) -> bool:
    return 2 * len(stored & net.layers) > len(stored)


def _fits(net: Path, weights: Path | None) -> bool:
    """Other faults, such as an unknown layer, are for the job to report."""
    try:
        return not any(
            problem.code in _MISFITS for problem in import_net(net, weights, Options(), BUILT_IN, OPS).problems
        )
    except ConversionError:
        return False
