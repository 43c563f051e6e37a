"""Large nets cost no more than their size asks."""

import itertools
import sys
import tracemalloc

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


def test_memory_does_not_grow_with_depth(tmp_path):
    """Counted in NumPy's allocations. Each blob has 4 MB."""

    def peak(depth):
        net = Net(data(1, 4, 512, 512, name="y0") + "".join(layer(f"y{n + 1}", "TanH", f"y{n}") for n in range(depth)))
        graph, model = net.load(tmp_path), net.convert(tmp_path)
        tracemalloc.start()
        try:
            assert verify_model(graph, model).model.compared == depth
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(20) < 1.2 * peak(4)
