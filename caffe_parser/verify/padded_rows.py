"""A model for Ascend's chips pads its detections and regions. Here they get Caffe's rows back."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from caffe_parser.graph import Array, ComputeGraph
from caffe_parser.targets.forms.padding import PaddedRows, count_name
from caffe_parser.verify.candidate import Candidate


def count_names(graph: ComputeGraph) -> set[str]:
    """The values that only a padded model has: for each detector, how many of its rows are used."""
    names = {count_name(rows.source) for rows in PaddedRows(graph).values.values()}
    return names - {value.name for node in graph.nodes for value in node.outputs.values()}


def with_caffes_rows(graph: ComputeGraph, model: Candidate, inputs: Mapping[str, Array]) -> Candidate:
    """The model's results on `inputs`, without their padding."""
    counts = count_names(graph) & model.arrays.keys()
    if not (counts and model.has_our_names):
        return model
    batch = len(next(iter(inputs.values())))

    def rerun(inner: Mapping[str, Array], name: str) -> Array | None:
        # The count must come from the same values as the rows.
        arrays = {each: array for each in (name, *counts) if (array := model.rerun(inner, each)) is not None}
        return _unpadded(graph, arrays, batch).get(name)

    return replace(model, arrays=_unpadded(graph, model.arrays, batch), rerun=rerun)


def _unpadded(graph: ComputeGraph, arrays: Mapping[str, Array], batch: int) -> dict[str, Array]:
    """Where a batch has no detection at all, Caffe gives a blank row for each image."""
    results, padded = dict(arrays), PaddedRows(graph).values
    for name, value in {**{value.name: value for value in padded}, **graph.outputs}.items():
        if name not in arrays or value not in padded:
            continue
        source, axis = padded[value]
        if value is source.output and value.rank == 4:
            rows = arrays[name][:, :, arrays[name][0, 0, :, 0] >= 0]
            blanks = np.column_stack([np.arange(batch), np.full((batch, 6), -1)]).astype(np.float32)
            results[name] = rows if rows.size else blanks[None, None]
        elif count_name(source) in arrays:
            count = int(arrays[count_name(source)].item()) or batch * (source.output.rank == 4)
            results[name] = arrays[name].take(range(count), axis)
    return results
