"""FlowNet2's fork, for optical flow and stereo. PWC-Net and LiteFlowNet run on copies of it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from caffe_parser.frontend import IGNORED, MANY, Blob, Fork, LayerError, Message, OpBuilder, Tops, choice
from caffe_parser.frontend.fields import cannot_run_in_place, not_negative, path_of, positive, unsupported
from caffe_parser.graph.shape import mismatch, same_shape, static, with_rank
from caffe_parser.ops.of_forks.correlation import COST_VOLUME
from caffe_parser.ops.of_forks.resampling import interpolated, nearest, real, resized, sampled_inside, steps
from caffe_parser.ops.sampling import rounded
from caffe_parser.ops.selection import check_room

fork = Fork(
    "flownet",
    "FlowNet2",
    "lmb-freiburg/flownet2",
    "FlowNet, FlowNet2, DispNet",
    marks=("reshape_every_iter",),
)

RESAMPLE_FIELDS = {
    "resample_param": {
        "height": 0,
        "width": 0,
        "factor": 1.0,
        "antialias": True,
        "type": choice(LINEAR=2, NEAREST=1, CUBIC=3, AREA=4),
    }
}
_CORRELATION_FIELDS = {
    "pad": 0,
    "kernel_size": 0,
    "max_displacement": 0,
    "stride_1": 1,
    "stride_2": 1,
    "single_direction": 0,
    "correlation_type": ("MULTIPLY", "SUBTRACT"),
    "do_abs": IGNORED,  # the layer never reads it
}


@fork.parses("Eltwise", dialects={"flownet": "one bottom times its `coeff`, as in FlowNet"})
def eltwise(layer: Message, op: OpBuilder) -> Tops:
    param = layer.eltwise_param
    if param.operation != "SUM" or len(param.coeff) > 1:
        raise LayerError("with one bottom, the layer is a SUM with at most one coeff", field="bottom")
    if layer.top == layer.bottom:
        raise cannot_run_in_place()
    return op.add("Power", op.bottom, scale=(param.coeff or [1.0])[0])


@fork.parses(
    "Correlation",
    "Correlation1D",
    bottoms=2,
    in_place=False,
    fields={"correlation_param": _CORRELATION_FIELDS},
    dialects={"flownet": "two maps, compared at each displacement"},
)
def correlation(layer: Message, op: OpBuilder) -> Tops:
    param, is_flat = layer.correlation_param, layer.type == "Correlation1D"
    if positive(param, "kernel_size") % 2 == 0 or not param.HasField("max_displacement"):
        raise LayerError("an odd `kernel_size` and a `max_displacement` are needed", field="correlation_param")
    reach, pad, step = not_negative(param, "max_displacement"), not_negative(param, "pad"), positive(param, "stride_2")
    radius, direction = reach // step, param.single_direction if is_flat else 0
    if direction not in (-1, 0, 1):
        raise LayerError("`single_direction` is -1, 0 or 1", field=path_of(param, "single_direction"))
    first = {-1: -radius - 1, 0: -radius, 1: 0}[direction] * step
    count = radius + 1 if direction else 2 * radius + 1
    # Direction -1 goes a step too far, into the padding of the row before.
    if -first - reach > pad:
        message = "with this padding, `single_direction: -1` reads the pixels of another row"
        raise unsupported(message, path_of(param, "pad"), "pad by `max_displacement`, as DispNet does")
    return op.add(
        COST_VOLUME,
        *op.bottoms,
        first=(0 if is_flat else first, first),
        count=(1 if is_flat else count, count),
        margin=(0 if is_flat else reach - pad, reach - pad),
        step=step,
        kernel=param.kernel_size,
        stride=positive(param, "stride_1"),
        subtract=param.correlation_type == "SUBTRACT",
    )


def positions(op: OpBuilder) -> tuple[Any, Any]:
    """A warp's second bottom, as rows and columns. It has x in channel 0."""
    batch, _, *size = with_rank(op.bottom.edge.shape, 4)
    same_shape(op.bottoms[1].edge.shape, (batch, 2, *size), "the second bottom")
    return op.bottoms[1][:, 1:], op.bottoms[1][:, :1]


def flowed(op: OpBuilder, is_before_end: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    """The map at each pixel plus its flow, and where that lies inside. `is_before_end(position, size)` says how far."""
    (down, across), (height, width) = positions(op), op.bottom.shape[2:]
    rows, columns = down + steps(height)[:, None], across + steps(width)
    inside = ~(np.minimum(rows, columns) < 0) & is_before_end(rows, real(height)) & is_before_end(columns, real(width))
    return sampled_inside(op.bottom, rows, columns, inside), inside


@fork.parses(
    "FlowWarp", bottoms=2, in_place=False, fields={"flow_warp_param": {"fill_value": choice(ZERO=1, NOT_A_NUMBER=2)}}
)
def flow_warp(layer: Message, op: OpBuilder) -> Tops:
    y, inside = flowed(op, np.less)
    return y if layer.flow_warp_param.fill_value == "ZERO" else np.where(inside, y, np.nan)


@fork.parses("ChannelNorm", in_place=False, dialects={"flownet": "the length of each pixel's vector of channels"})
def channel_norm(layer: Message, op: OpBuilder) -> Tops:
    return np.linalg.norm(op.as_4d(op.bottom), axis=1, keepdims=True)


def wanted_size(op: OpBuilder, param: Message, *names: str) -> list[Any]:
    """The height and width of a second bottom, or else those in the fields."""
    op.sizes(4)
    if len(op.bottoms) == 2:
        return list(op.sizes(4, 1)[2:])
    return [positive(param, name) for name in names]


def triangle(distance: Any) -> Any:
    return np.maximum(1 - abs(distance), 0)


def _keys_cubic(distance: Any) -> Any:
    d = np.minimum(abs(distance), 2)
    return np.where(d > 1, d * (d * (2.5 - 0.5 * d) - 4) + 2, d * d * (1.5 * d - 2.5) + 1)


def weights(points: Any, size: Any, spread: Any, kernel: Callable[[Any], Any] = triangle) -> Any:
    """For each point, the shares of the `size` pixels of its axis. They add up to 1, or are 0 if none reaches it."""
    check_room(points.size * size)
    shares = kernel((points[:, None] - steps(size)) / spread)
    totals = shares.sum(1, keepdims=True)
    return shares / (totals + (totals == 0))


def weighted(x: Any, down: Any, across: Any) -> Any:
    """The map with its rows and its columns mixed by those weights."""
    return down @ (x @ across.T)


@fork.parses(
    "Resample",
    bottoms=(1, 2),
    in_place=False,
    fields={"resample_param": {**RESAMPLE_FIELDS["resample_param"], "factor": IGNORED}},
    fits=lambda layer, stored: len(layer.bottom) == 2 or layer.resample_param.height or layer.resample_param.width,
    dialects={"flownet": "to a given size, with the half steps of the two axes swapped; `factor` is not read"},
)
def resample(layer: Message, op: OpBuilder) -> Tops:
    param, x = layer.resample_param, op.bottom
    size = wanted_size(op, param, "height", "width")
    if param.type == "AREA":
        raise LayerError("the layer has no AREA", field=path_of(param, "type"), help="use NEAREST, LINEAR or CUBIC")
    fy, fx = (real(old) / real(new) for old, new in zip(x.shape[2:], size, strict=True))
    points = [steps(size[0]) * fy + fx / 2 - 0.5, steps(size[1]) * fx + fy / 2 - 0.5]
    if param.type == "NEAREST":
        return nearest(x, *map(_inside, map(rounded, points), x.shape[2:]))
    shrinks = param.antialias and np.maximum(fy, fx) > 1
    if param.type == "LINEAR" and static([*x.shape[2:], *size]) and fy == fx and not shrinks:
        return resized(x, size, "half_pixel")
    kernel = triangle if param.type == "LINEAR" else _keys_cubic
    spreads = (np.where(shrinks, ratio, np.float32(1)) for ratio in (fy, fx))
    return weighted(x, *map(weights, points, x.shape[2:], spreads, [kernel] * 2))


def _inside(picks: Any, size: Any) -> Any:
    """The fork does not check, and then reads some other row's pixel. At a dynamic size we take the edge."""
    if not isinstance(picks, np.ndarray) or not isinstance(size, int):
        return np.clip(picks, 0, real(size - 1))
    if picks.min() < 0 or picks.max() >= size:
        raise unsupported("at these two ratios, NEAREST reads outside the map", help="resample both axes alike")
    return picks


@fork.parses(
    "Downsample", bottoms=(1, 2), in_place=False, fields={"downsample_param": {"top_height": 0, "top_width": 0}}
)
def downsample(layer: Message, op: OpBuilder) -> Tops:
    """It leaves out NaNs, unless they weigh over half as much as the rest."""
    x, size = op.bottom, wanted_size(op, layer.downsample_param, "top_height", "top_width")
    if static(size) and tuple(size) == x.shape[2:]:
        return x
    if any(isinstance(extent, int) and extent == 1 for extent in (*size, *x.shape[2:])):
        raise mismatch("to or from a size of 1, the layer divides by 0")
    ratios = [real(old - 1) / real(new - 1) for old, new in zip(x.shape[2:], size, strict=True)]
    shares = [
        weights(steps(new) * ratio, old, ratio) for old, new, ratio in zip(x.shape[2:], size, ratios, strict=True)
    ]
    is_number = x == x
    total, weight = (weighted(part, *shares) for part in (np.where(is_number, x, 0), is_number.astype(float)))
    return np.where(weight < 2 / 3, np.nan, total / weight)


@fork.parses(
    "Accum",
    bottoms=(1, MANY),
    in_place=False,
    fields={"accum_param": {"top_height": 0, "top_width": 0, "size_divisible_by": 0, "have_reference": False}},
)
def accum(layer: Message, op: OpBuilder) -> Tops:
    """The bottoms at one size, joined. The size is that of a last bottom, or else at least the largest."""
    param, maps = layer.accum_param, op.bottoms
    sizes = [op.sizes(4, index)[2:] for index in range(len(maps))]
    if param.have_reference:
        if len(maps) < 2:
            raise LayerError("`have_reference` needs a last bottom that has the size", field="bottom")
        return np.concatenate([resized(x, sizes[-1], "align_corners") for x in maps[:-1]], 1)
    largest = [max(map(int, column)) for column in zip(*sizes, strict=True)]
    size = [param.top_height, param.top_width]
    if param.HasField("size_divisible_by"):
        size = [extent + -extent % positive(param, "size_divisible_by") for extent in largest]
    size = size if all(map(int.__gt__, size, largest)) else largest
    return np.concatenate([resized(x, size, "align_corners") for x in maps], 1)


_SCALES = dict.fromkeys(("mean_scale", "input_scale", "output_scale"), 1.0)


@fork.parses(
    "Mean",
    bottoms=(1, MANY),
    tops=(1, MANY),
    fields={"mean_param": {"operation": choice(ADD=1, SUBTRACT=4), "value": [float], **_SCALES}},
)
def mean(layer: Message, op: OpBuilder) -> Tops:
    """The values repeat over the channels, so that a pair of pictures needs only three."""
    param, tops = layer.mean_param, []
    means = np.multiply(param.value, param.mean_scale * (-1 if param.operation == "SUBTRACT" else 1))
    for x in map(op.as_4d, op.bottoms):
        if not len(means) or int(x.shape[1]) % len(means):
            raise LayerError("the number of values does not divide the channels", field="mean_param.value")
        offsets = np.resize(means, (int(x.shape[1]), 1, 1))
        tops.append((x * param.input_scale + offsets) * param.output_scale)
    return tops


_AUGMENTATION_FIELDS = {
    "crop_height": 0,
    "crop_width": 0,
    "recompute_mean": 0,
    "mean_per_pixel": True,
    "mean": [float],
    **dict.fromkeys(("augment_during_test", "max_multiplier", "chromatic_eigvec"), IGNORED),  # for the random changes
}


@fork.parses("DataAugmentation", in_place=False, fields={"augmentation_param": _AUGMENTATION_FIELDS}, experimental=True)
def data_augmentation(layer: Message, op: OpBuilder) -> Tops:
    """As deploy nets use it: with none of its random changes, it crops the centre and subtracts a learned mean."""
    param, x = layer.augmentation_param, op.bottom
    channels, old = op.channels(), op.sizes(4)[2:]
    if param.HasField("crop_height") and param.HasField("crop_width"):
        sides = list(zip(map(int, old), (positive(param, "crop_height"), positive(param, "crop_width")), strict=True))
        if any(new > extent for extent, new in sides):
            raise mismatch("the crop is larger than the picture")
        # It reads no further than 1.05 before the end, so the last row and column are blends.
        x = interpolated(x, [np.minimum(steps(new) + (extent - new) / 2, extent - 1.05) for extent, new in sides])
    count = Blob("iterations", (1,), float(param.recompute_mean))
    if not param.recompute_mean:
        op.weights(*[count] * len(op.stored[:1]))
        return x - np.reshape(param.mean, (3, 1, 1)) if len(param.mean) == 3 and not param.mean_per_pixel else x
    if param.mean_per_pixel:
        raise unsupported("a learned mean for each pixel is not supported", path_of(param, "mean_per_pixel"))
    if op.stored and op.stored[0].values.numpy().max(initial=0) < param.recompute_mean:
        raise unsupported(
            "the mean is still being learned, so each run would change it", path_of(param, "recompute_mean")
        )
    picture = op.stored[1].dims if len(op.stored) > 1 else (1,)  # of the size that the net was trained at
    _, _, means = op.weights(count, Blob("pixel_means", picture), Blob("channel_means", (channels,)))
    return x - means.reshape(channels, 1, 1)
