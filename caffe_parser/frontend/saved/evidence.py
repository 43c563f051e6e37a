"""What the numbers in a whole net say of the Caffe that saved it.

Forks copy each other's layers with their numbers, so a fork's message in the net does not show that fork.
"""

from collections import defaultdict
from collections.abc import Sequence

from caffe_parser import wire
from caffe_parser.frontend.catalogue import Catalogue
from caffe_parser.frontend.saved.numbers import FIRST_LATE, STOCK_LAYERS, TYPE, is_for_type, known_forks
from caffe_parser.frontend.weights.caffemodel import SavedLayer


def marked_forks(layers: Sequence[SavedLayer], catalogue: Catalogue) -> set[str]:
    """The forks of which the net has two marks or more, such as the types that NVCaffe gives every layer."""
    numbers = {(layer.form, raw.number) for layer in layers for raw in layer.fields if raw.kind == wire.VARINT}
    marks: dict[str, set[str]] = defaultdict(set)
    for fork in known_forks():
        for meaning in (meaning for n, meaning in fork.meanings.items() if (fork.form, n) in numbers):
            if any(meaning.name in each.marks for each in catalogue.forks_naming(meaning.name)):
                marks[fork.name].add(meaning.name)
    return {fork for fork, found in marks.items() if len(found) > 1}


def older_forks(layers: Sequence[SavedLayer]) -> set[str]:
    """The forks that left stock Caffe before it had some field that the net has."""
    form, numbers = layers[0].form, set()
    for layer in layers:
        stock, written = STOCK_LAYERS[layer.form], {raw.number: raw.payload or b"" for raw in layer.fields}
        layer_type = written.get(TYPE[layer.form], b"").decode(errors="replace")
        late = (number for number in written.keys() & stock if number >= FIRST_LATE[layer.form])
        numbers |= {number for number in late if is_for_type(stock[number].name, layer_type)}
    possible = {fork.name for fork in known_forks() if fork.form == form and fork.lacks.isdisjoint(numbers)}
    return {fork.name for fork in known_forks()} - possible
