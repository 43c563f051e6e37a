"""What an application does with padded outputs."""

import numpy as np


def as_caffes(outputs, inputs):
    """Outputs by name, without their unused rows and their counts."""
    outputs, batch = dict(outputs), len(next(iter(inputs.values()), ()))
    for name in [name for name in outputs if name.endswith("/count")]:
        count, blob = outputs.pop(name), name.removesuffix("/count")
        assert count.dtype == np.int32
        if count.shape == (1,):  # of regions, which every output of these nets follows
            outputs = {name: y[: count[0]] for name, y in outputs.items()}
        else:  # of GE's SSDDetectionOutput
            rows = [row[:7] for image, used in zip(outputs[blob], count[:, 0], strict=True) for row in image[:used]]
            outputs[blob] = np.reshape(sorted(rows, key=lambda row: (row[0], row[1], -row[2])), (1, 1, -1, 7))
    for name, y in outputs.items():
        if y.shape[:2] == (1, 1) and y.shape[3:] == (7,) and (y[0, 0, -1:] == -1).all():
            rows = y[0, 0, : (y[0, 0, :, 0] >= 0).sum()]
            outputs[name] = np.float32(rows if len(rows) else [[n, *[-1] * 6] for n in range(batch)])[None, None]
    return outputs
