"""Fields that a layer never reads, in a message that it shares with the layer that does."""

from collections.abc import Collection

from google.protobuf.message import Message

from caffe_parser.diagnostics import LayerError, quoted
from caffe_parser.frontend.layers.fields import written_fields

ND_FIELDS = ("kernel_shape", "stride_shape", "pad_shape")  # video-caffe's


def refuse_unread(param: Message, path: str, names: Collection[str], reader: str) -> None:
    """Whoever wrote one of `names` meant something by it, and some fork may act on it."""
    if found := sorted(written_fields(param).intersection(names)):
        raise LayerError(
            f"this layer does not read {quoted(found)}",
            field=f"{path}.{found[0]}",
            code="unsupported",
            help=f"if {reader} is meant, use that type; otherwise remove what is not read",
        )
