"""RefineDet, an SSD that first refines and filters its priors."""

from caffe_parser.forks.ssd import detections, output_fields
from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, unsupported

fork = Fork("refinedet", "RefineDet", "sfzhang15/RefineDet", "RefineDet")

FIELDS = output_fields(objectness_score=0.01)


@fork.parses(
    "DetectionOutput",
    bottoms=(3, 5),
    in_place=False,
    fields=FIELDS,
    is_rival=lambda layer, op: len(layer.bottom) > 3 and not layer.detection_output_param.visualize,
    dialects={"refinedet": "RefineDet's, which first refines and filters the priors"},
)
def detection_output(layer: Message, op: OpBuilder) -> Tops:
    param = layer.detection_output_param
    if len(op.bottoms) == 5 and not param.share_location:
        raise unsupported("refined priors need share_location", "detection_output_param.share_location")
    return detections(param, op, op.bottoms, objectness_score=param.objectness_score)
