"""Large nets cost no more than their size asks."""

import itertools
import sys

from caffe_parser.verify import verify_model
from tests.verify.nets import Net, data, layer


def test_work_is_linear_in_inputs_outputs_and_layers(tmp_path):
    """Counted in lines of Python run, which unlike time does not depend on the machine."""

    def lines_run(count):
        text = data(1, 4, name="y0") + "".join(
            data(1, 4, name=f"x{n}")
            + layer(f"y{n + 1}", "Eltwise", f"y{n} x{n}")
            + layer(f"sign{n}", "Threshold", f"y{n + 1}")
            for n in range(count)
        )
        net, lines = Net(text), itertools.count()
        graph = net.load(tmp_path)
        right = net.convert(tmp_path).rename(tmp_path / "right.onnx")
        wrong = net.edited('top: "y1"', 'top: "y1" eltwise_param { coeff: 1 coeff: -9 }').convert(tmp_path)

        def trace(*_):
            next(lines)
            return trace

        earlier = sys.gettrace()
        sys.settrace(trace)
        try:
            verdicts = [verify_model(graph, model).verdict for model in (right, wrong)]
        finally:
            sys.settrace(earlier)
        assert verdicts == ["passed", "failed"]
        return next(lines)

    lines_run(1)  # imports
    assert lines_run(200) < 4.4 * lines_run(50)
