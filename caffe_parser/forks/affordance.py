"""AffordanceNet, a Faster R-CNN that also gives a mask for each detection."""

from functools import partial

import numpy as np

from caffe_parser.forks.faster_rcnn import CELL_FIELDS, cells, configured, python_proposal
from caffe_parser.forks.mnc import moved_regions
from caffe_parser.frontend import Fork, LayerError, Message, OpBuilder, Tops
from caffe_parser.frontend.param_str import PARAM_STR, numbers, param_str
from caffe_parser.ops import decoding
from caffe_parser.ops.of_forks.region_samples import ROI_ALIGNMENT
from caffe_parser.ops.of_forks.rows import kept_or
from caffe_parser.ops.selection import applied, counting, looked_up

fork = Fork("affordance", "AffordanceNet", "nqanh/affordance-net", "AffordanceNet")

fork.parses("Python:rpn.proposal_layer.ProposalLayer", bottoms=3, tops=(1, 2), in_place=False, is_rival=False)(
    partial(python_proposal, whose="AffordanceNet", post_nms_topn=1000)
)


@fork.parses("ROIAlignment", bottoms=2, in_place=False, fields={"roi_alignment_param": CELL_FIELDS}, proves=True)
def roi_alignment(layer: Message, op: OpBuilder) -> Tops:
    return op.add(ROI_ALIGNMENT, *op.bottoms, **cells(layer.roi_alignment_param))


@fork.parses("Python:rpn.pred_to_proposal_layer.PredToProposalLayer", bottoms=4, tops=4, in_place=False, proves=True)
def detections(layer: Message, op: OpBuilder) -> Tops:
    """The detections by class, as regions, scores, labels, and regions in the picture before it was scaled."""
    written, scale = param_str(layer), op.bottoms[3].ravel()[2]
    (most,), (threshold,) = (numbers(written, key, least=0) for key in ("max_per_image", "thresh"))
    overlap = configured(op, "AffordanceNet's detections", {"nms_thresh": 0.3})["nms_thresh"]
    boxes, scores = moved_regions(op, scale)[:, 1:].swapaxes(0, 1), op.bottoms[2][:, 1:].T
    if most % 1:
        raise LayerError("`max_per_image` must be a whole number", field=PARAM_STR)
    ranked = decoding.suppressed(
        boxes[None], scores[None], threshold=threshold, top_k=0, iou_threshold=overlap, most=0, pixel=1
    )
    stays, scores = ranked.stays.ravel(), ranked.scores.ravel()
    if most:  # all that tie with the last place stay too
        padded = np.pad(np.where(stays, scores, decoding.NO_SCORE), (0, int(most)), constant_values=decoding.NO_SCORE)
        stays = stays & ~(scores < looked_up(padded, applied("TopK", padded, k=[int(most)])[-1:]))
    labels = np.zeros_like(ranked.scores) + (counting(boxes.shape[0]) + 1)[:, None]
    table = np.concatenate([scores[:, None], labels.reshape(-1, 1), ranked.boxes.reshape(-1, 4)], 1)
    score, label, box = np.split(kept_or(table, stays, np.array([[-1, -1, 0, 0, 0, 0]], np.float32)), [1, 2], 1)
    rois = np.pad(box, [(0, 0), (1, 0)])
    return rois * scale, score, label, rois
