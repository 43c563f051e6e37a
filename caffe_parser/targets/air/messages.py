"""Any compute graph as GE's messages, op for op. A tensor is described, but its values are left out."""

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from typing import Any

import numpy as np

from caffe_parser._generated import ge_ir_pb2 as ge
from caffe_parser.graph import ComputeGraph, Edge, Floats, Node, Tensor, TensorDesc
from caffe_parser.version import __version__

OPTIONAL_INPUTS = "_opt_input"  # a node that has this attribute overrides its definition

_DATA_TYPES = {
    np.dtype("float32"): ge.DT_FLOAT,
    np.dtype("float16"): ge.DT_FLOAT16,
    np.dtype("int8"): ge.DT_INT8,
    np.dtype("uint64"): ge.DT_UINT64,
    np.dtype("int32"): ge.DT_INT32,
    np.dtype("int64"): ge.DT_INT64,
    np.dtype("bool"): ge.DT_BOOL,
}
_LAYOUT = "NCHW"  # as GE's own Caffe parser gives every tensor, of up to four axes
_VOLUME_OPS = ("Conv3D", "Conv3DTranspose", "MaxPool3D", "AvgPool3D")
_UNKNOWN_SIZE, _UNKNOWN_RANK = -1, -2
_INT64 = range(-(2**63), 2**63)
_List = ge.AttrDef.ListValue


class TypeCode(IntEnum):
    """A type in an attribute. GE numbers these otherwise than the types of its descs."""

    FLOAT32 = 0
    FLOAT16 = 1
    INT32 = 3
    BOOL = 12


def model_def(graph: ComputeGraph) -> ge.ModelDef:
    model = model_head(graph.name, graph.options.record("load"))
    model.graph.append(graph_head(graph))
    model.graph[0].op.extend(op_defs(graph))
    return model


def model_head(name: str, metadata: Mapping[str, str]) -> ge.ModelDef:
    """The model without its graph."""
    facts = {"version": __version__, **metadata}
    return ge.ModelDef(name=name, attr=_attributes({f"caffe_parser.{key}": value for key, value in facts.items()}))


def graph_head(graph: ComputeGraph) -> ge.GraphDef:
    """The graph without its ops."""
    links = _links(graph.nodes)
    inputs, outputs = ([links[value] for value in values.values()] for values in (graph.inputs, graph.outputs))
    return ge.GraphDef(name=graph.name, input=inputs, output=outputs)


def op_defs(graph: ComputeGraph) -> Iterator[ge.OpDef]:
    """An op for each node, in their order."""
    links = _links(graph.nodes)
    return (_op_def(node, links) for node in graph.nodes)


def _op_def(node: Node, links: Mapping[Edge, str]) -> ge.OpDef:
    # GE's Data has an input that nothing feeds, and atc reads the shape from that one.
    descs = (
        {"x": node.output.desc} if node.type == "Data" else {p: x.desc if x else None for p, x in node.inputs.items()}
    )
    optional = [port.name for port in node.op.inputs if port.optional]
    float_lists = [name for name, (kind, _) in node.op.attributes.items() if kind == Floats]
    attrs = {
        **_port_names("input", descs),
        **_port_names("output", node.outputs),
        **({OPTIONAL_INPUTS: optional} if optional else {}),
        **node.attrs,
    }
    return ge.OpDef(
        name=node.name,
        type=node.type,
        input=[links[value] if (value := node.inputs.get(port)) else "" for port in descs],
        attr={name: _attribute(value, name in float_lists) for name, value in attrs.items()},
        has_out_attr=True,
        input_desc=(_descriptor(desc, node.type) for desc in descs.values()),
        output_desc=(_descriptor(value.desc, node.type) for value in node.outputs.values()),
    )


def _links(nodes: Iterable[Node]) -> dict[Edge, str]:
    return {value: f"{node.name}:{index}" for node in nodes for index, value in enumerate(node.outputs.values())}


def _port_names(side: str, ports: Iterable[str]) -> dict[str, Any]:
    names = list(ports)
    return {f"_{side}_name_key": names, f"_{side}_name_value": range(len(names))} if names else {}


def _descriptor(desc: TensorDesc | None, op_type: str = "") -> ge.TensorDescriptor:
    if desc is None:
        return ge.TensorDescriptor(dtype=ge.DT_UNDEFINED, layout="FORMAT_RESERVED", device_type="NPU")
    dims = [_UNKNOWN_RANK] if desc.shape is None else [d if isinstance(d, int) else _UNKNOWN_SIZE for d in desc.shape]
    dtype = _DATA_TYPES.get(desc.dtype, ge.DT_UNDEFINED)
    layout = _LAYOUT if len(dims) <= 4 else "NCDHW" if op_type in _VOLUME_OPS else "ND"
    origin = {
        "origin_format": layout,
        "origin_shape": dims,
        "origin_shape_initialized": True,
        "origin_data_type": ge.DataType.Name(dtype),
    }
    return ge.TensorDescriptor(
        dtype=dtype,
        shape=ge.ShapeDef(dim=dims),
        layout=layout,
        attr=_attributes(origin),
        has_out_attr=True,
        device_type="NPU",
    )


def _attributes(values: Mapping[str, Any]) -> dict[str, ge.AttrDef]:
    return {name: _attribute(value) for name, value in values.items()}


def _attribute(value: Any, is_float_list: bool = False) -> ge.AttrDef:
    """What GE has no type for, as a plugin's op may hold, is shown as text."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool):
        return ge.AttrDef(b=value)
    if isinstance(value, TypeCode):
        return ge.AttrDef(dt=value)
    if _is_int64(value):
        return ge.AttrDef(i=value)
    if isinstance(value, float):
        return ge.AttrDef(f=value)
    if isinstance(value, Tensor):
        return ge.AttrDef(t=ge.TensorDef(desc=_descriptor(TensorDesc(value.shape, value.dtype))))
    if isinstance(value, Mapping):
        return ge.AttrDef(func=ge.NamedAttrs(attr={str(key): _attribute(item) for key, item in value.items()}))
    if isinstance(value, tuple | list | range):
        return ge.AttrDef(list=_list(list(value), is_float_list))
    return ge.AttrDef(s=_text(value))


def _list(items: list[Any], is_float_list: bool) -> ge.AttrDef.ListValue:
    if items and all(isinstance(item, bool) for item in items):
        return _List(b=items, val_type=_List.VT_LIST_BOOL)
    if all(map(_is_int64, items)) and not is_float_list:
        return _List(i=map(int, items), val_type=_List.VT_LIST_INT)
    if all(isinstance(item, float) or _is_int64(item) for item in items):
        return _List(f=items, val_type=_List.VT_LIST_FLOAT)
    return _List(s=map(_text, items), val_type=_List.VT_LIST_STRING)


def _is_int64(value: Any) -> bool:
    return isinstance(value, int) and int(value) in _INT64


def _text(value: Any) -> bytes:
    return value if isinstance(value, bytes) else str(value).encode(errors="backslashreplace")
