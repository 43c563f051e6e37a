"""SSD's last layer, as atc wants it written."""

from caffe_parser.forks.ascend.atc import fork
from caffe_parser.frontend import LayerError, Message, OpBuilder, Tops, named, positive
from caffe_parser.ops.ascend_detection import ssd_misfits

# atc's manual prints other defaults. These are the schema's and the op's.
_FIELDS = {
    "num_classes": 2,
    "share_location": True,
    "background_label_id": 0,
    "iou_threshold": 0.3,
    "top_k": 200,
    "eta": 1.0,
    "variance_encoded_in_target": False,
    "code_type": 1,
    "keep_top_k": -1,
    "confidence_threshold": 0.0,
}


@fork.parses(
    "SSDDetectionOutput", bottoms=3, tops=2, in_place=False, fields={"ssddetectionoutput_param": _FIELDS}, proves=True
)
def ssd_detection_output(layer: Message, op: OpBuilder) -> Tops:
    param = layer.ssddetectionoutput_param
    settings = named(param, *_FIELDS) | {name: positive(param, name) for name in ("num_classes", "top_k")}
    if unmet := ssd_misfits(settings):
        help = "atc refuses this too; SSD's own DetectionOutput takes any settings"
        raise LayerError(f"the layer needs {'; '.join(unmet)}", field="ssddetectionoutput_param", help=help)
    del settings["share_location"], settings["eta"]
    count, rows = op.add_many("SSDDetectionOutput", *op.bottoms, **settings)
    return op.add("AsInt32", count), rows
