"""Train the net with real Caffe 1.0, to make stripes.caffemodel. It needs pycaffe, and takes a few seconds."""

import os
import tempfile
from pathlib import Path

import caffe
import numpy as np
from PIL import Image

HERE = Path(__file__).resolve().parent
random = np.random.RandomState(0)

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for index in range(64):
        rows = 128 + 100 * np.sin(random.uniform(0.6, 1.6) * np.arange(20)[:, None]) + random.normal(0, 8, (20, 20))
        Image.fromarray((rows.T if index % 2 else rows).clip(0, 255).astype("u1")).save(f"{index}.png")
    Path("pictures.txt").write_text("".join(f"{index}.png {index % 2}\n" for index in range(64)))
    settings = 'base_lr: 0.05 momentum: 0.9 lr_policy: "fixed" random_seed: 1 solver_mode: CPU'
    Path("solver.prototxt").write_text(f'net: "{HERE / "train_val.prototxt"}" {settings}')
    solver = caffe.SGDSolver("solver.prototxt")
    solver.step(400)
    solver.net.save(str(HERE / "stripes.caffemodel"))
    del solver  # it reads ahead, so it must end before its pictures go
