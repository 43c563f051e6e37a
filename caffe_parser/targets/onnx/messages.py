"""Lowered nodes as ONNX's messages: every name is made unique."""

from collections import Counter
from collections.abc import Iterable, Sequence

import onnx
from onnx import helper

from caffe_parser.graph import ComputeGraph, Names, Tensor
from caffe_parser.targets.onnx.emitter import OnnxNode
from caffe_parser.targets.onnx.lowering import Lowering
from caffe_parser.targets.onnx.value import OnnxValue
from caffe_parser.version import __version__

CUSTOM_DOMAIN = "caffe_parser.custom"


def model_message(opset: int, metadata: dict[str, str], domains: Iterable[str] = ()) -> onnx.ModelProto:
    """A model with no graph yet. Its IR version is the lowest possible, so that old runtimes load it."""
    imports = [helper.make_opsetid("", opset)]
    return onnx.ModelProto(
        ir_version=max(helper.find_min_ir_version_for(imports), 4),
        opset_import=imports + [helper.make_opsetid(domain, 1) for domain in sorted({*domains} - {""})],
        producer_name="caffe-parser",
        producer_version=__version__,
        metadata_props=[
            onnx.StringStringEntryProto(key=f"caffe_parser.{key}", value=value)
            for key, value in sorted(metadata.items())
        ],
    )


def graph_message(graph: ComputeGraph, lowered: Lowering) -> tuple[onnx.GraphProto, dict[str, Tensor]]:
    """The graph without its initializers, and those by name, in the order of their first use."""
    message = onnx.GraphProto(name=graph.name)
    names = {value: name for name, value in (*lowered.inputs.items(), *lowered.outputs.items())}
    # A value that stands for one of the graph's keeps that name, which no made-up one may take first.
    reserved = {value.name for node in graph.nodes for value in node.outputs.values()} - {*names.values()}
    free = Names([*names.values(), *reserved])
    initializers: dict[str, Tensor] = {}

    def name_of(value: OnnxValue | None) -> str:
        if value and value not in names:
            names[value] = value.name if value.name in reserved else free.claim(value.name)
            reserved.discard(value.name)
            if value.constant:
                initializers[names[value]] = value.constant
        return names[value] if value else ""

    for node in lowered.nodes:
        inputs = list(map(name_of, node.inputs))
        while inputs[-1:] == [""]:
            inputs.pop()
        added = message.node.add(op_type=node.op_type, input=inputs, output=list(map(name_of, node.outputs)))
        added.attribute.extend(helper.make_attribute(key, value) for key, value in node.attributes.items())
        if node.domain:  # ONNX cannot infer these shapes, and later nodes' depend on them
            added.domain = node.domain
            message.value_info.extend(
                helper.make_tensor_value_info(names[x], onnx.TensorProto.FLOAT, x.known_shape)
                for x in node.outputs
                if names[x] not in lowered.outputs
            )
    _name_nodes(message.node, lowered.nodes, set(names.values()))
    for infos, edges, values in (
        (message.input, graph.inputs, lowered.inputs),
        (message.output, graph.outputs, lowered.outputs),
    ):
        for name, edge in edges.items():
            dtype = helper.np_dtype_to_tensor_dtype(values[name].dtype)
            infos.append(helper.make_tensor_value_info(name, dtype, edge.shape))
    return message, initializers


def _name_nodes(messages: Sequence[onnx.NodeProto], nodes: Sequence[OnnxNode], tensors: set[str]) -> None:
    """A node has its op's name, unless that is another node's output: MindSpore Lite would take one for the other."""
    scopes, taken = Counter(node.scope for node in nodes if node.op_type != "Cast"), Names()
    for message, node in zip(messages, nodes, strict=True):
        alone = scopes[node.scope] == (0 if node.op_type == "Cast" else 1)
        name = taken.claim(node.scope if alone else f"{node.scope}/{node.op_type}")
        while name in tensors and name not in message.output:
            name = taken.claim(f"{node.scope}/{node.op_type}")
        message.name = name


def tensor_message(name: str, tensor: Tensor) -> onnx.TensorProto:
    """An initializer without its values."""
    return onnx.TensorProto(name=name, dims=tensor.shape, data_type=helper.np_dtype_to_tensor_dtype(tensor.dtype))
