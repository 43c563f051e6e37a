"""How much a graph holds: its ops by type, and its constants."""

from collections import Counter

from caffe_parser.columns import aligned
from caffe_parser.graph import ComputeGraph


def tally_text(graph: ComputeGraph) -> str:
    ops = Counter(node.type for node in graph.nodes if node.type not in ("Const", "Data"))
    sizes = [node.attrs["value"].nbytes for node in graph.nodes if node.type == "Const"]
    totals = f"ops: {ops.total():,}; constants: {len(sizes):,}, of {sum(sizes):,} bytes"
    rows = [(op_type, f"{count:,}") for op_type, count in sorted(ops.items())]
    return "\n".join([totals, *aligned(rows, right=[1]), ""])
