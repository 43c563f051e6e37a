"""Show a converted edge detector a disc, and print the edges that it finds: draw.py edges.onnx"""

import os
import sys

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import numpy as np
import onnxruntime

y, x = np.mgrid[:16, :32]
disc = (np.hypot((x - 15.5) / 2, y - 7.5) < 5.5).astype(np.float32)
(edges,) = onnxruntime.InferenceSession(sys.argv[1]).run(["edges"], {"picture": disc[None, None]})
for row in edges[0, 0]:
    print("".join("#" if slope > 0.3 else "." for slope in row))
