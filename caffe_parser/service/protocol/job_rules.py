"""What a job may ask of a server. The client checks early to save time; the server checks for safety."""

import re
from collections.abc import Sequence

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import did_you_mean, failure, quoted
from caffe_parser.service.protocol.aipp import check_aipp
from caffe_parser.service.protocol.ascend_options import AscendOptions
from caffe_parser.service.protocol.atc_flags import FURTHER_FLAGS, check_values

FORMAT_NAMES = {pb.FORMAT_ONNX: "onnx", pb.FORMAT_AIR: "air"}
# On Windows, names such as `con` and `nul` would open a device.
_FILE_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9][\w.-]{0,99}", re.ASCII | re.I)


def check_job(job: pb.Job, offer: pb.Capabilities) -> None:
    """All the rules, for a job that is ready to be sent."""
    known = pb.Job()
    known.CopyFrom(job)
    known.DiscardUnknownFields()
    if known.ByteSize() != job.ByteSize():
        message = f"the job has an option that this server, version {offer.server_version}, does not know"
        raise failure("not-offered", message, "upgrade the server, or leave the newer options out")
    check_options(job, offer)
    check_inputs(job.ascend.input_shape, job.ascend)
    _check_files(job, offer.limits)


def check_options(job: pb.Job, offer: pb.Capabilities) -> None:
    """Refuse a format or an option that the server does not offer."""
    if job.format not in offer.formats:
        names = [FORMAT_NAMES[format] for format in offer.formats if format in FORMAT_NAMES]
        message = f"the server's compiler, {offer.compiler}, takes only {quoted(names)}"
        raise failure("not-offered", message, "choose that with --format")
    if offer.ascend:
        _check_ascend(job.ascend, offer)
    elif given := [field.name for field, _ in job.ascend.ListFields()]:
        message = f"the server's compiler, {offer.compiler}, is not for Ascend chips and has no {quoted(given)}"
        raise failure("not-offered", message, "leave that out, or use a server that runs atc")


def _check_ascend(ascend: pb.AscendOptions, offer: pb.Capabilities) -> None:
    chips = f"the server offers {quoted(offer.soc_versions, 40)}" if offer.soc_versions else ""
    if not ascend.soc_version:
        help = "give it with --soc-version; " + (chips or "`npu-smi info` shows its name after `Ascend`")
        raise failure("not-offered", "atc needs to know the chip", help)
    given = {
        "soc_version": ascend.soc_version,
        "precision_mode": ascend.precision_mode,
        "output_type": ascend.output_type,
        "dynamic_batch_size": list(ascend.dynamic_batch_size),
        "dynamic_image_size": [(size.height, size.width) for size in ascend.dynamic_image_size],
    }
    AscendOptions.read({name: value or None for name, value in given.items()})
    if offer.soc_versions and ascend.soc_version not in offer.soc_versions:
        help = did_you_mean(ascend.soc_version, offer.soc_versions) + chips
        raise failure("not-offered", f"the server does not compile for `{ascend.soc_version}`", help)
    if ascend.aipp:
        check_aipp(ascend.aipp, "the AIPP file")
    if others := sorted(set(ascend.flags) - set(offer.flags)):
        message = f"this server, version {offer.server_version}, does not take {quoted(f'--{n[:99]}' for n in others)}"
        upgrade = "upgrade the server, " if FURTHER_FLAGS.keys() >= set(others) else ""
        raise failure("not-offered", message, f"{upgrade}leave that out, or run `caffe-parser atc` where atc is")
    check_values(ascend.flags)


def check_inputs(shapes: Sequence[pb.InputShape], ascend: pb.AscendOptions) -> None:
    """Input shapes must fit on atc's command line, and have -1 where the dynamic sizes go."""
    if sum(len(shape.name) + 12 * len(shape.dims) for shape in shapes) > 16_000:
        raise failure("bad-job", "the input shapes are too long for a command line", "use static shapes")
    for shape in shapes:
        if not (shape.name.isprintable() and re.fullmatch(r'[^;"]+', shape.name)):
            message = f"atc cannot be given the shape of an input named `{shape.name}`"
            raise failure("bad-job", message, 'rename it without `;`, `"` or control characters')
        if not all(size == -1 or 0 < size < 2**31 for size in shape.dims):
            message = f"input `{shape.name}` has the shape {list(shape.dims)}"
            raise failure("bad-job", message, "give positive sizes, or -1")
    if ascend.dynamic_batch_size:
        _check_dynamic(shapes, "dynamic_batch_size", [0], "the first axis")
    if ascend.dynamic_image_size:
        _check_dynamic(shapes, "dynamic_image_size", [2, 3], "the height and the width")


def _check_dynamic(shapes: Sequence[pb.InputShape], option: str, axes: list[int], meaning: str) -> None:
    dynamic = [[axis for axis, size in enumerate(shape.dims) if size == -1] for shape in shapes]
    if axes not in dynamic or any(found not in ([], axes) for found in dynamic):
        first = shapes[0] if shapes else pb.InputShape(name="data")
        dims = first.dims if len(first.dims) > axes[-1] and -1 not in first.dims[1:] else [1, 3, 224, 224]
        example = ",".join(str(-1 if axis in axes else abs(size)) for axis, size in enumerate(dims))
        message = f"{option} needs an input with -1 for {meaning}, and -1 nowhere else"
        raise failure("bad-job", message, f"give its shape, as in --input-shape {first.name}:{example}")


def _check_files(job: pb.Job, limits: pb.Limits) -> None:
    if not 0 < len(job.files) <= limits.files:
        message = f"the job has {len(job.files)} files"
        raise failure("bad-job", message, f"send the model and at most {limits.files - 1} side files")
    seen = set()
    for file in job.files:
        if not _FILE_NAME.fullmatch(file.name) or file.name.lower() in seen:
            help = "give each file a name of its own, of letters, digits, `_`, `-` and `.`, without a folder"
            raise failure("bad-job", f"a file cannot be named `{file.name[:200]}`", help)
        seen.add(file.name.lower())
    if (size := sum(file.size for file in job.files)) > limits.upload_bytes:
        message = f"the model has {size:,} bytes, and the server takes {limits.upload_bytes:,}"
        help = "halve it with --fp16, or raise the server's `max_upload_mb`; onnxruntime stops at 2 GB"
        raise failure("model-too-large", message, help)
