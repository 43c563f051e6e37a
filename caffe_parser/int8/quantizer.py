"""Plans for a calibrated graph, with any choice of layers left in float."""

from collections.abc import Collection, Iterable, Mapping

from caffe_parser.graph import ComputeGraph, Edge, Node
from caffe_parser.int8.activations import ANY, Range, clamp
from caffe_parser.int8.layers import Layer
from caffe_parser.int8.placement import Placement
from caffe_parser.int8.rewrite import Grid, Plan, quantize
from caffe_parser.int8.rounding import Rounded


class Quantizer:
    """`weights` has the layers that may be int8, and `ranges` the values that may be rounded."""

    def __init__(
        self,
        graph: ComputeGraph,
        layers: Mapping[Node, Layer],
        ranges: Mapping[Edge, Range],
        weights: Mapping[Layer, Rounded],
    ) -> None:
        self.graph, self.ranges, self.weights, self._layers = graph, ranges, weights, layers

    def placement(self, in_float: Collection[Layer] = ()) -> Placement:
        """With all the other layers in int8."""
        return Placement(self.graph, [layer for layer in self.weights if layer not in in_float])

    def grids(self, groups: Iterable[list[Edge]]) -> dict[Edge, Grid]:
        """For the values of each group that has a range."""
        grids: dict[Edge, Grid] = {}
        for group in groups:
            if known := [self.ranges[value] for value in group if value in self.ranges]:
                grids |= dict.fromkeys(group, Grid.of(Range.around(*known)))
        return grids

    def plan(self, in_float: Collection[Layer] = ()) -> Plan:
        """With all the other layers in int8."""
        placement = self.placement(in_float)
        grids = self.grids(placement.groups)
        rounded, entries = (
            {x: grids[x] for x in each if x in grids} for each in (placement.rounded, placement.entries)
        )
        for value, before in placement.clamped.items():
            # A runtime drops the ReLU only if the rounding does its work. Else the layer before needs its own.
            if value in grids and not grids[value].is_within(clamp(value.producer) or ANY):
                rounded[before] = grids[value]
        return Plan(rounded, entries, {layer: self.weights[layer] for layer in placement.layers.values()})

    def following(self, plan: Plan) -> ComputeGraph:
        """The int8 graph."""
        return quantize(self.graph, self._layers, plan)
