"""Caffe's upgrades: net-level inputs, and V0 and V1 layers, all become current layers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from caffe_parser._generated.caffe_pb2 import LayerParameter, NetParameter, V1LayerParameter
from caffe_parser.diagnostics import ConversionError, Diagnostic
from caffe_parser.frontend.prototxt.layer import Layer
from caffe_parser.frontend.prototxt.source import Entry, Fault

# Every other V1 type is the CamelCase of its name.
_V1_TYPES = {
    "ABSVAL": "AbsVal",
    "ARGMAX": "ArgMax",
    "BNLL": "BNLL",
    "CROP": "AutoCrop",  # only FCN's fork had a V1 Crop, and that one aligns its bottoms
    "HDF5_DATA": "HDF5Data",
    "HDF5_OUTPUT": "HDF5Output",
    "IM2COL": "Im2col",
    "LRN": "LRN",
    "MVN": "MVN",
    "NONE": "",
    "RELU": "ReLU",
    "RELU6": "ReLU6",
    "SOFTMAX_LOSS": "SoftmaxWithLoss",
    "TANH": "TanH",
}
# Every other V0 type is the lower case of its V1 name.
_V0_TYPES = {
    "conv": "CONVOLUTION",
    "pool": "POOLING",
    "innerproduct": "INNER_PRODUCT",
    "images": "IMAGE_DATA",
}
_V0_MESSAGES = {
    "Convolution": "convolution_param",
    "InnerProduct": "inner_product_param",
    "Pooling": "pooling_param",
    "LRN": "lrn_param",
    "Dropout": "dropout_param",
    "Concat": "concat_param",
    "Data": "data_param",
    "ImageData": "image_data_param",
    "WindowData": "window_data_param",
}
_V0_FIELDS = {
    "kernelsize": "kernel_size",
    "biasterm": "bias_term",
    "batchsize": "batch_size",
    "cropsize": "crop_size",
    "meanfile": "mean_file",
}


def current_layers(net: NetParameter, head: Entry, entries: list[Entry]) -> list[Layer]:
    old = [entry for entry in entries if isinstance(entry.message, V1LayerParameter)]
    if 0 < len(old) < len(entries):
        message, help = "the net has both `layer` and the older `layers`", "use one form throughout"
        raise ConversionError(Diagnostic("syntax", message, head.source.place(old[0].span), help))
    return [*_inputs(net, head), *_without_padding([_current(entry) for entry in entries])]


def _inputs(net: NetParameter, head: Entry) -> Iterator[Layer]:
    for index, name in enumerate(net.input):
        # With no name, since the weights may have a layer that is called like the blob.
        param = LayerParameter(type="Input", top=[name])
        layer = Layer(param, replace(head, span=head.span_of("input")))
        if len(net.input_shape) == len(net.input):
            param.input_param.shape.append(net.input_shape[index])
        elif net.input_shape:
            layer.notes.append(f"there are {len(net.input_shape)} input_shape for {len(net.input)} inputs")
        elif len(net.input_dim) == 4 * len(net.input):
            param.input_param.shape.add(dim=net.input_dim[4 * index : 4 * index + 4])
        elif net.input_dim:
            layer.notes.append(f"there are {len(net.input_dim)} input_dim, where each input needs four")
        yield layer


def _current(entry: Entry) -> Layer:
    if isinstance(entry.message, LayerParameter):
        return Layer(entry.message, entry, list(entry.faults))
    v1 = entry.message
    assert isinstance(v1, V1LayerParameter)
    param = LayerParameter()
    # A fork's own type is a value that the schema lacks. It is reported as a layer, not as a value.
    own_type = next((fault for fault in entry.faults if fault.field == "type" and fault.value.isidentifier()), None)
    for field, value in v1.ListFields():
        if field.name not in ("type", "param") and field.name in param.DESCRIPTOR.fields_by_name:
            _assign(param, field.name, value)
    param.type = _type(own_type.value if own_type else V1LayerParameter.LayerType.Name(v1.type))
    rates = v1.blobs_lr or v1.layer.blobs_lr
    for key, values in (("name", v1.param), ("share_mode", v1.blob_share_mode), ("lr_mult", rates)):
        for index, value in enumerate(values):
            setattr(param.param[index] if index < len(param.param) else param.param.add(), key, value)
    if v1.HasField("layer"):
        _from_v0(v1, param)
    return Layer(param, entry, [fault for fault in entry.faults if fault is not own_type])


def _type(v1_name: str) -> str:
    return _V1_TYPES.get(v1_name, v1_name.title().replace("_", ""))


def _from_v0(v1: V1LayerParameter, param: LayerParameter) -> None:
    param.name, param.type = v1.layer.name, _type(_V0_TYPES.get(v1.layer.type, v1.layer.type.upper()))
    param.blobs.extend(v1.layer.blobs)
    if param.type in _V0_MESSAGES:
        target = getattr(param, _V0_MESSAGES[param.type])
        for field, value in v1.layer.ListFields():
            if (name := _V0_FIELDS.get(field.name, field.name)) in target.DESCRIPTOR.fields_by_name:
                _assign(target, name, value)


def _assign(message: Any, name: str, value: Any) -> None:
    slot = getattr(message, name)
    if hasattr(slot, "extend"):
        slot.extend(value if hasattr(value, "extend") else [value])
    elif hasattr(slot, "CopyFrom"):
        slot.SetInParent()
        slot.CopyFrom(value)
    else:
        setattr(message, name, value)


def _without_padding(layers: list[Layer]) -> Iterator[Layer]:
    """V0's `padding` layer hands its `pad` to the convolution or pooling that reads it."""
    paddings: dict[str, V1LayerParameter] = {}
    for layer in layers:
        param, written = layer.param, layer.entry.message
        is_v0_padding = isinstance(written, V1LayerParameter) and written.layer.type == "padding"
        for index, bottom in enumerate(param.bottom):
            if (padding := paddings.get(bottom)) is None:
                continue
            param.bottom[index] = padding.bottom[0]
            if param.type == "Convolution":
                param.convolution_param.pad[:] = [padding.layer.pad]
            elif param.type == "Pooling":
                param.pooling_param.pad = padding.layer.pad
            else:
                message, help = "only `conv` and `pool` can read a `padding` layer", "read the blob before it"
                layer.faults.append(Fault("invalid-layer", message, "bottom", layer.entry.span_of("bottom"), help))
        for top in param.top:
            paddings.pop(top, None)
        if is_v0_padding and len(param.bottom) == len(param.top) == 1 and not layer.faults:
            assert isinstance(written, V1LayerParameter)
            paddings[param.top[0]] = written
        else:
            yield layer
