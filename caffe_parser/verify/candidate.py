"""What is held against the reference, and which of its arrays stand for which values of the graph."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from caffe_parser.graph import Array, Edge, Node, Trait
from caffe_parser.ops.quantized import SCALED


@dataclass(frozen=True)
class Candidate:
    """An ONNX model's results, or the blobs that were saved from Caffe."""

    subject: str  # for messages
    names: Collection[str]  # of its arrays
    show: Callable[[Sequence[str]], Iterator[Array]]  # the arrays of these names, each made when it is asked for
    outputs: Mapping[str, str]  # for each output of the graph, its name among the arrays
    tolerance: float
    has_our_names: bool = False  # else a blob's name may stand for any version of it, or for something else
    is_half: bool = False  # whether it holds any value in float16
    is_int8: bool = False
    # One of the arrays again, given other values for some earlier ones; None if that cannot be done.
    rerun: Callable[[Mapping[str, Array], str], Array | None] = lambda *_: None

    def alike(self, expected: Array, actual: Array) -> Array:
        """One of its arrays in the form of the reference's. Other converters add and drop axes of size 1."""
        if not self.has_our_names and expected.squeeze().shape == actual.squeeze().shape:
            actual = actual.reshape(expected.shape)
        return actual if expected.dtype.kind == "f" else actual.astype(expected.dtype)


def is_foldable(node: Node) -> bool:
    """Whether a converter may merge the node into the layer before it, whose own value is then not to be seen."""
    return node.op.affine is not None or node.has(Trait.VIEW | Trait.ELEMENTWISE)


def possible_names(value: Edge, has_our_names: bool, is_int8: bool = False) -> list[str]:
    """Other converters name a value after its blob, whichever version it is, or after its layer."""
    if has_our_names:
        return [value.name, value.name + SCALED] if is_int8 else [value.name]
    node = value.producer
    names = [value.name, value.name.removesuffix(f"@{node.place.layer}"), node.place.layer]
    if node.op.affine and (earlier := node.operands[0].producer).op.affine:
        names.append(earlier.place.layer)  # the two may be one BatchNormalization
    return list(dict.fromkeys(names))


def paired(ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """Inputs or outputs go by name. If that leaves one on each side, they belong together."""
    pairs = {name: name for name in {*ours} & {*theirs}}
    left, right = ([name for name in side if name not in pairs] for side in (ours, theirs))
    return pairs | {left[0]: right[0]} if len(left) == len(right) == 1 else pairs
