"""What must hold for any input. Hypothesis tries it in the tests, and scripts/fuzz.py at length."""

import contextlib

import onnx

import caffe_parser
from caffe_parser.check import check_net
from caffe_parser.options import Options
from tests.nets import write


def converts_or_is_refused(folder, net, weights, **options):
    """Any exception other than a diagnostic escapes, and so does a model that the checker rejects.

    With no `weights`, `net` may be the bytes of a caffemodel.
    """
    try:
        graph = caffe_parser.load(*write(folder, net, weights), **options)
        constants = sum(node.output.constant.size for node in graph.nodes if node.type == "Const")
        if constants > 1 << 22:  # legal, but too slow to try by the thousand
            return
        model = caffe_parser.to_onnx(graph)
    except caffe_parser.ConversionError as error:
        assert str(error).replace("\n", "").isprintable()
    else:
        onnx.checker.check_model(model, full_check=True)


def is_extracted_or_refused(folder, net):
    """What `extract` writes is well formed, and has the inputs that it reported."""
    with contextlib.suppress(caffe_parser.ConversionError):
        summary = caffe_parser.extract(*write(folder, net), folder / "deploy.prototxt")
        report = check_net(folder / "deploy.prototxt")
        assert not {problem.code for problem in report.problems} & {"syntax", "unknown-blob", "input-shape"}
        assert report.inputs.items() >= summary.inputs.items()


def is_read_or_refused(name, text):
    with contextlib.suppress(caffe_parser.ConversionError):
        options = Options.read({name: text})
        assert Options.read(vars(options)) == options  # the normal form reads as itself
        options.record("load")
