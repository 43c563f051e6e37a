"""The fork of waifu2x-caffe."""

from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops

fork = Fork("waifu2x", "waifu2x-caffe", "lltcggie/caffe", "waifu2x")


@fork.parses("CropCenter", in_place=False, fields={"crop_center_param": {"crop_size": [int]}})
def crop_center(layer: Message, op: OpBuilder) -> Tops:
    """Each value is cut from both ends of its axis."""
    edges = layer.crop_center_param.crop_size
    if len(edges) != op.bottom.ndim or min(edges, default=0) < 0:
        message = f"the layer needs a size of 0 or more for each of {op.bottom.ndim} axes"
        raise LayerError(message, field="crop_center_param.crop_size")
    return op.bottom[tuple(slice(edge, -edge) if edge else slice(None) for edge in edges)]
