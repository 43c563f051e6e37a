"""A model for Ascend's chips pads its detections and regions. Here they get Caffe's rows back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from caffe_parser.graph import Array, ComputeGraph
from caffe_parser.targets.forms.padding import PaddedRows, count_name
from caffe_parser.verify.candidate import Candidate


class CaffesRows:
    """`candidate` has the model's results on `inputs`, without their padding if they have any.

    `count_names` are the values that only a padded model has: for each detector, how many of its rows are used.
    """

    def __init__(self, graph: ComputeGraph, model: Candidate, inputs: Mapping[str, Array]) -> None:
        self._model, self._inputs, self._padded = model, inputs, PaddedRows(graph).values
        own = {value.name for node in graph.nodes for value in node.outputs.values()}
        self.count_names = {count_name(rows.source) for rows in self._padded.values()} - own
        self._counted = [name for name in self.count_names if name in model.names and model.has_our_names]
        named = {**{value.name: value for value in self._padded}, **graph.outputs} if self._counted else {}
        self._values = {name: value for name, value in named.items() if value in self._padded}
        self._counts: dict[str, Array] = {}  # of the unfused run
        self.candidate = replace(model, show=self._show, rerun=self._rerun) if self._counted else model

    def of_fused(self, outputs: Mapping[str, Array]) -> dict[str, Array]:
        """The fused session's outputs. A count that is not among them is that of the unfused run, so call this last."""
        return {name: self._unpadded(name, array, {**self._counts, **outputs}) for name, array in outputs.items()}

    def _counts_for(self, name: str) -> list[str]:
        wanted = name in self._values and count_name(self._padded[self._values[name]].source)
        return [each for each in self._counted if each == wanted]

    def _show(self, names: Sequence[str]) -> Iterator[Array]:
        shown = self._model.show([each for name in names for each in (*self._counts_for(name), name)])
        for name in names:
            self._counts |= {each: next(shown) for each in self._counts_for(name)}
            yield self._unpadded(name, next(shown), self._counts)

    def _rerun(self, inner: Mapping[str, Array], name: str) -> Array | None:
        """The count must come from the same values as the rows."""
        wanted = (name, *self._counts_for(name))
        arrays = {each: array for each in wanted if (array := self._model.rerun(inner, each)) is not None}
        return self._unpadded(name, arrays[name], arrays) if name in arrays else None

    def _unpadded(self, name: str, array: Array, counts: Mapping[str, Array]) -> Array:
        """Where a batch has no detection at all, Caffe gives a blank row for each image."""
        if not (value := self._values.get(name)):
            return array
        (source, axis), batch = self._padded[value], len(next(iter(self._inputs.values())))
        if value is source.output and value.rank == 4:
            rows: Array = array[:, :, array[0, 0, :, 0] >= 0]
            blanks = np.column_stack([np.arange(batch), np.full((batch, 6), -1)]).astype(np.float32)
            return rows if rows.size else blanks[None, None]
        if count_name(source) not in counts:
            return array
        count = int(counts[count_name(source)].item()) or batch * (source.output.rank == 4)
        return array.take(range(count), axis)
