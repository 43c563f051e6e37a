"""What GE's detection ops compute, box by box, as its kernels do. It shares no code with the package.

What a kernel leaves unwritten is 0 here.
"""

import math
from itertools import product

import numpy as np


def survivors(boxes, threshold, most, pixel=0):
    """The indices of the ranked boxes that stay."""
    areas, kept = np.prod(boxes[:, 2:] - boxes[:, :2] + pixel, 1), []
    for index, box in enumerate(boxes):
        sides = np.minimum(box[2:], boxes[kept, 2:]) - np.maximum(box[:2], boxes[kept, :2]) + pixel
        shared = np.prod(sides.clip(0), 1)
        if not (shared / (areas[index] + areas[kept] - shared) > threshold).any():
            kept.append(index)
        if len(kept) == most:
            break
    return kept


def _best(boxes, scores, threshold, before, overlap, after, pixel=0):
    ranked = np.argsort(-scores, kind="stable")[:before]
    ranked = ranked[scores[ranked] > np.float32(threshold)]
    return ranked[survivors(boxes[ranked], overlap, after, pixel)]


def non_max_suppression(boxes, scores, most, overlap, threshold, *, center_point_box, max_boxes_size):
    """Each group has its own run of rows, padded with -1."""
    assert (most.dtype, scores.shape[1], center_point_box) == (np.int32, 1, 0)
    assert most[0] <= 700 and boxes.shape[1] <= 2000 and len(boxes) <= 2048
    boxes = np.concatenate([np.minimum(boxes[..., :2], boxes[..., 2:]), np.maximum(boxes[..., :2], boxes[..., 2:])], -1)
    rows = np.full((len(boxes), min(most[0], boxes.shape[1]), 3), -1, np.int32)
    for group in range(len(boxes)):
        ranks = scores[group, 0].astype(np.float16)
        for row, index in enumerate(_best(boxes[group], ranks, threshold[0], None, overlap[0], most[0])):
            rows[group, row] = group, 0, index
    return rows.reshape(-1, 3)


def ssd_detection_output(bbox_delta, score, anchors, *, num_classes, top_k, keep_top_k, code_type, **attrs):
    assert (attrs["share_location"], attrs["eta"]) == (True, 1)
    assert (bbox_delta.ndim, score.ndim, anchors.shape[2]) == (2, 2, bbox_delta.shape[1])
    assert 0 < top_k <= 6000 and (keep_top_k == -1 or 0 < keep_top_k <= 1024)
    assert 0 <= attrs["confidence_threshold"] <= 1 and -1 <= attrs["background_label_id"] < num_classes
    keep_top_k = 1024 if keep_top_k == -1 else keep_top_k
    counts = np.zeros((len(score), 8), np.int32)
    y = np.zeros((len(score), (keep_top_k + 127) // 128 * 128, 8), np.float32)
    for image in range(len(score)):
        priors, *variances = anchors[image % len(anchors)].reshape(anchors.shape[1], -1, 4)
        deltas = bbox_delta[image].reshape(-1, 4) * (1 if attrs["variance_encoded_in_target"] else variances[0])
        sizes, centres = priors[:, 2:] - priors[:, :2], (priors[:, 2:] + priors[:, :2]) / 2
        middles, halves = centres + deltas[:, :2] * sizes, np.exp(deltas[:, 2:]) * sizes / 2
        codes = priors + deltas, np.hstack([middles - halves, middles + halves]), priors + deltas * np.tile(sizes, 2)
        boxes, rows = codes[code_type - 1].clip(0, 1), []
        for label in sorted(set(range(num_classes)) - {attrs["background_label_id"]}):
            scores = score[image, label::num_classes]
            kept = _best(boxes, scores, attrs["confidence_threshold"], top_k, attrs["iou_threshold"], None)
            rows += [(image, label, scores[prior], *boxes[prior], 0) for prior in kept]
        if len(rows) > keep_top_k:
            rows = sorted(rows, key=lambda row: -row[2])[:keep_top_k]
        counts[image, 0], y[image, : len(rows)] = len(rows), np.reshape(rows, (-1, 8))
    return [counts, y]


def _moved(box, delta, info):
    width, height = box[2] - box[0] + 1, box[3] - box[1] + 1
    x, y = box[0] + width / 2 + delta[0] * width, box[1] + height / 2 + delta[1] * height
    across, down = width * math.exp(delta[2]) / 2, height * math.exp(delta[3]) / 2
    return np.clip([x - across, y - down, x + across, y + down], 0, info[[1, 0, 1, 0]] - 1)


def proposal(cls_prob, bbox_delta, im_info, *, base_size, ratio, scale, feat_stride, min_size, post_nms_topn, **attrs):
    assert post_nms_topn % 16 == 0 and max(post_nms_topn, attrs["pre_nms_topn"]) <= 6000
    assert 0 < attrs["iou_threshold"] < 1
    anchors = []
    for each, factor in product(ratio, scale):
        width = math.floor(math.sqrt(base_size**2 / each) + 0.5)
        half = (np.array([width, math.floor(width * each + 0.5)]) * factor - 1) / 2
        anchors.append((base_size - 1) / 2 + np.hstack([-half, half]))
    rois, counts = np.zeros((len(im_info), 5, post_nms_topn), np.float32), np.zeros((len(im_info), 8), np.int32)
    for image, info in enumerate(im_info):
        boxes, scores = [], []
        for a, row, column in np.ndindex(len(anchors), *cls_prob.shape[2:]):
            placed = anchors[a] + feat_stride * np.array([column, row] * 2)
            boxes.append(box := _moved(placed, bbox_delta[image, 4 * a : 4 * a + 4, row, column], info))
            scores.append(cls_prob[image, len(anchors) + a, row, column] * (min(box[2:] - box[:2]) + 1 >= min_size))
        boxes = np.array(boxes)
        kept = _best(boxes, np.array(scores), 0, attrs["pre_nms_topn"], attrs["iou_threshold"], post_nms_topn, pixel=1)
        counts[image, 0], rois[image, 0, : len(kept)], rois[image, 1:, : len(kept)] = len(kept), image, boxes[kept].T
    return [rois, counts]


def fsr_detection_output(rois, bbox_delta, score, im_info, actual_rois_num=None, *, num_classes, **attrs):
    assert rois.shape[2] % 16 == 0 and bbox_delta.shape[2:] == score.shape[2:] == (1, 1)
    assert actual_rois_num is None or actual_rois_num.dtype == np.int32
    most, start = min(rois.shape[2], 1024), 0
    counts, y = np.zeros((len(rois), num_classes, 8), np.int32), np.zeros((len(rois), num_classes, most, 8), np.float32)
    for image, regions in enumerate(rois):
        found = rois.shape[2] if actual_rois_num is None else actual_rois_num[image, 0]
        for label in range(num_classes):
            deltas = bbox_delta[start : start + found, 4 * label : 4 * label + 4, 0, 0]
            boxes = np.reshape([_moved(regions[1:, n], deltas[n], im_info[image]) for n in range(found)], (-1, 4))
            scores = score[start : start + found, label, 0, 0]
            kept = _best(boxes, scores, attrs["score_threshold"], 6000, attrs["iou_threshold"], most, pixel=1)
            counts[image, label, 0] = len(kept)
            for row, n in enumerate(kept):
                y[image, label, row] = *boxes[n], scores[n], label, image, 0
        start += found
    return [counts, y]


def roi_pooling(x, rois, *, pooled_h, pooled_w, spatial_scale_h, spatial_scale_w):
    """Corners are capped before the bins are laid out, and the bins' edges are summed step by step."""
    assert (len(x), rois.ndim) == (1, 2) and len(rois) <= 6000 and max(x.shape[2:]) <= 80
    y = np.zeros((len(rois), x.shape[1], pooled_h, pooled_w), np.float32)

    def bins(first, last, scale, count, size):
        first, last = (min(round(float(corner * np.float32(scale))), size) for corner in (first, last))
        edges = np.cumsum([0] + [np.float32(max(last - first + 1, 1)) * np.float32(1 / count)] * count, dtype="f4")
        return [
            slice(*np.clip([first + math.floor(edges[n]), first + math.ceil(edges[n + 1])], 0, size))
            for n in range(count)
        ]

    for n, (_, x1, y1, x2, y2) in enumerate(rois):
        rows = bins(y1, y2, spatial_scale_h, pooled_h, x.shape[2])
        columns = bins(x1, x2, spatial_scale_w, pooled_w, x.shape[3])
        for i, j in np.ndindex(pooled_h, pooled_w):
            y[n, :, i, j] = x[0, :, rows[i], columns[j]].max((1, 2), initial=0)  # which is why it needs x >= 0
    return y


def roi_align(features, rois, *, spatial_scale, pooled_height, pooled_width, sample_num, roi_end_mode):
    assert roi_end_mode in (0, 1)
    y = np.zeros((len(rois), features.shape[1], pooled_height, pooled_width), np.float32)

    def taps(first, last, count, size):
        """For each bin, its samples' pixels and weights."""
        start = first * spatial_scale
        step = max((last + roi_end_mode) * spatial_scale - start, 1) / count
        samples = sample_num if sample_num > 0 else math.ceil(step)
        for cell in range(count):
            found = []
            for point in (start + step * (cell + (n + 0.5) / samples) for n in range(samples)):
                if -1 <= point <= size:
                    low, share = divmod(min(max(point, 0), size - 1), 1)
                    found += [(int(low), (1 - share) / samples), (min(int(low) + 1, size - 1), share / samples)]
            yield cell, found

    for n, (image, x1, y1, x2, y2) in enumerate(rois):
        down, across = taps(y1, y2, pooled_height, features.shape[2]), taps(x1, x2, pooled_width, features.shape[3])
        for (i, rows), (j, columns) in product(down, across):
            y[n, :, i, j] = sum(features[int(image), :, r, c] * a * b for (r, a), (c, b) in product(rows, columns))
    return y


def yolo(x, *, boxes, coords, classes, yolo_version, softmax, background):
    batch, cells = len(x), x.shape[2] * x.shape[3]
    short, long = (math.ceil((2 * n + 32) / 32) * 16 for n in (cells, boxes * cells))
    places, objects, labels = (
        np.zeros((batch, *shape), "f4") for shape in ((4 * boxes, short), (long,), (classes, long))
    )
    for image, box in np.ndindex(batch, boxes):
        fields = x[image].reshape(boxes, coords + 1 + classes, cells)[box]
        y = 1 / (1 + np.exp(-fields))
        if yolo_version == "V2" and background:
            y[4] = fields[4]
        if yolo_version == "V2" and softmax:
            powers = np.exp(fields[4 if background else 5 :])
            y[4 if background else 5 :] = powers / powers.sum(0)
        places[image, box::boxes, :cells] = y[0], y[1], fields[3], fields[2]
        run = slice(box * cells, (box + 1) * cells)
        objects[image, run], labels[image, :, run] = y[4], y[5:]
    return [places, objects, labels]


def _yolo_cells(x, image, info, maps, biases, boxes, is_v2, is_stretched):
    """Each cell's corners, objectness and class scores, in the order of memory."""
    net_h, net_w, picture_h, picture_w = info
    shrink = min(net_w / picture_w, net_h / picture_h)
    f = np.array([1, 1] if is_stretched else [net_w / (shrink * picture_w), net_h / (shrink * picture_h)])
    for index, (height, width) in enumerate(maps):
        places, objects, labels = (part[image] for part in x[index :: len(maps)])
        for n, (box, row, column) in enumerate(np.ndindex(boxes, height, width)):
            dx, dy, dh, dw = places[box::boxes, row * width + column]
            anchor = np.array(biases[2 * (index * boxes + box) :][:2])
            centre = np.array([(dx + column) / width, (dy + row) / height]) * f + (1 - f) / 2
            half = np.exp([dw, dh]) * anchor / ((width, height) if is_v2 else (net_w, net_h)) * f / 2
            yield np.hstack([centre - half, centre + half]), objects[n], labels[:, n]


def yolo_detection_output(*x, maps, biases, boxes, classes, pre_nms_topn, post_nms_topn, **attrs):
    """`maps` holds the height and the width of each Yolo op's input, which GE's compiler looks up in the graph."""
    *x, img_info = x
    assert attrs["relative"] and max(pre_nms_topn, post_nms_topn) <= 1024 and min(map(math.prod, maps)) >= 16
    assert attrs.get("N", 4) == len(x) + 1 == 3 * len(maps) + 1
    y, counts = np.zeros((len(img_info), 6 * post_nms_topn), "f4"), np.zeros((len(img_info), 8), np.int32)
    for image, info in enumerate(img_info):
        cells = _yolo_cells(
            x, image, info, maps, biases, boxes, "N" not in attrs, attrs.get("resize_origin_img_to_net")
        )
        cells, rows = [cell for cell in cells if cell[1] > attrs["obj_threshold"]][:1024], []
        corners = np.reshape([cell[0] for cell in cells], (-1, 4))
        for label in range(classes):
            scores = np.float32([objectness * scores[label] for _, objectness, scores in cells])
            for n in _best(corners, scores, attrs["score_threshold"], pre_nms_topn, attrs["iou_threshold"], None):
                near, far = corners[n].reshape(2, 2) * info[[3, 2]]
                rows.append((*np.maximum(near, 0), *np.minimum(far, info[[3, 2]] - 1), scores[n], label))
        rows = rows[:post_nms_topn]
        counts[image, 0], y[image, : 6 * len(rows)] = len(rows), np.transpose(rows).ravel()
    return [y.reshape(len(y), 6, -1) if attrs.get("out_box_dim") == 3 else y, counts]


MEANINGS = {
    "FSRDetectionOutput": fsr_detection_output,
    "NonMaxSuppressionV6": non_max_suppression,
    "Proposal": proposal,
    "ROIAlign": roi_align,
    "ROIPooling": roi_pooling,
    "SSDDetectionOutput": ssd_detection_output,
    "Yolo": yolo,
    "YoloV2DetectionOutput": yolo_detection_output,
    "YoloV3DetectionOutputV2": yolo_detection_output,
}
