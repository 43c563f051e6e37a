"""Convolution -> ReLU -> Convolution computes the same if the first multiplies a channel by what the second divides by.

All channels of a value share one 8-bit range, so one that is far smaller than the others gets few of its levels.
Gains for such channels cost nothing when the model runs.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from caffe_parser.graph import Array, ComputeGraph, Edge, Node, Tensor, Trait
from caffe_parser.graph.attributes import Axis
from caffe_parser.int8.layers import Layer
from caffe_parser.int8.partition import Partition
from caffe_parser.ops.quantized import SCALED

_FIXED = 0  # the number of the channels that must stay as they are
# Other inputs may drive a channel further than the samples did. So it is enlarged only part of the way, by this
# power of its share of the range, and a smaller share than the least counts as that.
_POWER, _LEAST = 0.7, 0.02


class Channels:
    """`numbers` has a number for each channel of the values that can take gains. Equal numbers need equal gains."""

    def __init__(self, graph: ComputeGraph, layers: Mapping[Node, Layer]) -> None:
        numbers, same, self.count = dict[Edge, Array](), Partition[int](), 1

        def fix(values: Iterable[Edge]) -> None:
            same.join([_FIXED, *(number for x in values if x in numbers for number in numbers[x].tolist())])

        for node in graph.nodes:
            data = [x for x in node.data if not x.constant]
            has_numbers = bool(data) and all(x in numbers for x in data)
            if node in layers and layers[node].is_by_channel:
                numbers[node.output] = self.count + np.arange(layers[node].outputs)
                self.count += layers[node].outputs
                fix([node.output] * layers[node].has_one_step)  # a gain on one row would coarsen all the others
            elif has_numbers and node.has(Trait.KEEPS_GAIN) and (data == node.data or node.type == "PRelu"):
                for together in zip(*(numbers[x].tolist() for x in data), strict=True):
                    same.join(together)
                numbers[node.output] = numbers[data[0]]
            elif has_numbers and data == node.data and _moves_channels(node):
                moved = node.compute([numbers[x].reshape(1, -1, *[1] * (x.rank - 2)) for x in data])
                numbers.update(zip(node.outputs.values(), (y.ravel().astype(int) for y in moved), strict=True))
            else:
                fix(x for port, x in node.inputs.items() if x and node.op.reads(port))
        fix(graph.outputs.values())
        leaders = np.array([same.leader(number) for number in range(self.count)])
        leaders[leaders == leaders[_FIXED]] = _FIXED
        self.numbers = {value: leaders[each] for value, each in numbers.items()}

    def gains(self, groups: Iterable[Mapping[Edge, Array]]) -> dict[Edge, Array]:
        """For the values that need any. Each of the `groups` shares a range, and has how far each channel reaches."""
        shares = np.zeros(self.count)
        for group in groups:
            largest = max(reach.max() for reach in group.values())
            for value in group.keys() & self.numbers.keys() if largest else ():
                np.maximum.at(shares, self.numbers[value], group[value] / largest)
        # A channel that was never seen to be anything but 0 has an unknown size.
        return self.spread(np.where(shares, shares.clip(_LEAST), 1) ** -_POWER)

    def spread(self, by_number: Array) -> dict[Edge, Array]:
        """The gains of each value that has any other than 1."""
        by_number = np.where(np.arange(self.count) == _FIXED, 1, by_number).astype(np.float32)
        return {value: gains for value, each in self.numbers.items() if ((gains := by_number[each]) != 1).any()}


def equalize(graph: ComputeGraph, layers: Iterable[Layer], gains: Mapping[Edge, Array]) -> None:
    """Put the gains into the weights. The values that they change get new names, since they are not Caffe's blobs."""
    for layer in layers:
        node, changed = layer.node, dict[str, Tensor]()
        _, weight_port, bias_port = node.inputs
        if layer.y in gains:
            assert node.op.scaled_weights
            changed[weight_port] = node.op.scaled_weights(node, gains[layer.y])
            changed |= {bias_port: Tensor.of(layer.bias * gains[layer.y])} if node.inputs[bias_port] else {}
        if layer.x in gains:
            changed[weight_port] = layer.with_scaled_inputs(changed.get(weight_port, layer.weights), 1 / gains[layer.x])
        for port, tensor in changed.items():
            node.inputs[port] = graph.add_const(f"{node.name}/scaled_{port}", tensor, node.place)
    for value in gains:
        value.name = graph.edge_names.claim(value.name + SCALED)


def _moves_channels(node: Node) -> bool:
    """Whether it only joins, splits or reorders whole channels."""
    axes = (node.attrs[name] for name, (kind, _) in node.op.attributes.items() if kind is Axis)
    return node.has(Trait.COPIES | Trait.STATIONARY) and set(axes) <= {1}
