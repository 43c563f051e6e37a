"""The embedded compiler's process: build_ort.py MODEL.onnx RESULT.ort"""

import os
import sys


def main(model: str, result: str) -> None:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports each client's model to Microsoft
    import onnxruntime

    print(f"ONNX Runtime {onnxruntime.__version__} is optimising the graph")
    options = onnxruntime.SessionOptions()
    # The level above lays weights out for this very CPU, and the result must run on the client's.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = result
    options.add_session_config_entry("session.save_model_format", "ORT")
    options.add_session_config_entry("session.disable_prepacking", "1")  # nothing is run here
    options.intra_op_num_threads = 1
    try:
        onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors have no narrower base
        sys.exit(f"error: {' '.join(str(error).split())}")
    print("ONNX Runtime has written the model")


if __name__ == "__main__":
    main(*sys.argv[1:])
