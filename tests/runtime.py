"""Running a converted model for real."""

import onnx
import onnxruntime


def run_onnx(model, inputs):
    """The outputs by name, of a ModelProto or a file that has passed the full checker."""
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else str(model)
    onnx.checker.check_model(source, full_check=True)
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 3, 1
    session = onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(names, inputs), strict=True))
