"""An SSD that also gives each object's pose."""

import numpy as np

from caffe_parser.forks.cambricon import fork
from caffe_parser.forks.ssd import output_attributes, output_fields
from caffe_parser.frontend import Message, OpBuilder, Tops, positive, unsupported
from caffe_parser.graph.shape import same
from caffe_parser.ops import decoding
from caffe_parser.ops.detection import BoxCode, detection_output_shape
from caffe_parser.ops.of_forks.rows import kept
from caffe_parser.ops.selection import picked

_PATH = "detection_pose_output_param"
_FIELDS, _ = output_fields(num_poses=0, share_pose=True).values()  # SSD's name for them would load this for each SSD


@fork.parses(
    "DetectionPoseOutput",
    bottoms=(4, 5),
    in_place=False,
    fields={_PATH: _FIELDS},
    proves=True,
)
def detections_with_poses(layer: Message, op: OpBuilder) -> Tops:
    """SSD's rows, clipped, and then the best pose and its score. The fork never applies `confidence_threshold`."""
    param, (loc, conf, poses, priors, *_) = layer.detection_pose_output_param, op.bottoms
    if not (param.share_location and param.share_pose):
        raise unsupported("the layer is supported where the classes share their boxes and poses", _PATH)
    how, batch = output_attributes(param), op.sizes(2)[0]
    detection_output_shape(loc.edge.shape, conf.edge.shape, priors.edge.shape, None, None, **how)
    offsets, poses = loc.reshape(batch, -1, 4), poses.reshape(batch, -1, positive(param, "num_poses"))
    same(poses.edge.shape[1], offsets.edge.shape[1], "the number of boxes with poses")
    offsets = offsets if param.variance_encoded_in_target else offsets * priors[:1, 1].reshape(1, -1, 4)
    boxes = decoding.decoded(priors[:1, 0].reshape(1, -1, 4), offsets, BoxCode(param.code_type))
    labels, scores = decoding.by_class(conf, param.num_classes, param.background_label_id)
    cuts = {"threshold": decoding.NO_SCORE, "top_k": how["top_k"], "iou_threshold": 1.0, "most": 0}
    ranked = decoding.suppressed(boxes[:, None], scores, **cuts)
    has_area = (ranked.scores > decoding.NO_SCORE) & (
        np.maximum(ranked.boxes[..., 2:] - ranked.boxes[..., :2], 0).prod(2) >= 1e-5
    )
    stays = op.add("Survivors", ranked.boxes, has_area, iou_threshold=how["iou_threshold"], in_pixels=False)
    ranked = ranked._replace(boxes=np.clip(ranked.boxes, 0, 1), stays=stays)
    stays = decoding.kept_best(ranked, batch, count := len(labels) * ranked.scores.shape[1], how["keep_top_k"])
    best = picked(np.stack([poses.argmax(2), poses.max(2)], 2), ranked.places.reshape(batch, count))
    table = np.concatenate([decoding.detection_rows(ranked, labels, batch), best], 2)
    return kept(table.reshape(-1, 9), stays.ravel()).reshape(1, 1, -1, 9)
