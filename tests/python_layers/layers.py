"""Nets of Python layers. Starting the process costs most, so one net holds a whole table of them."""

import textwrap
from types import SimpleNamespace

import numpy as np

from caffe_parser.options import Options
from caffe_parser.plugins.extension import Extension
from tests.nets import layer, source

HEAD = "import math, random\nimport caffe\nimport numpy as np\n"

# The body finds the bottoms as `x` and `y`, and leaves the top in `z`.
CLASS = """
class {name}(caffe.Layer):
    def forward(self, bottom, top):
        x, y = bottom[0].data, bottom[1].data
{body}
        top[0].reshape(*np.shape(z))
        top[0].data[...] = z
"""
INPUTS = source(2, 4, 5, 6, name="x") + source(2, 1, 5, 6, name="y")


def table(text):
    """A body on each line, where `|` starts a new line of code."""
    return [line.replace(" | ", "\n") for line in text.strip().splitlines()]


def python(name, kind, bottoms="x", tops=None, param_str="", more=""):
    """A layer of the class `kind`, which is written as `module.Class`."""
    module, _, class_name = kind.rpartition(".")
    fields = f'python_param {{ module: "{module}" layer: "{class_name}" param_str: "{param_str}" }} {more}'
    return layer(name, "Python", bottoms, tops, more=fields)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")


def imported(folder, net, weights=None, **options):
    """With its problems, which `load` would raise."""
    write(folder, {"net.prototxt": net})
    return Extension(Options.read({"python_path": folder} | options)).import_net(folder / "net.prototxt", weights)


def import_table(folder, bodies, **options):
    """Body n is the layer `zn`."""
    classes = (CLASS.format(name=f"L{n}", body=textwrap.indent(body, " " * 8)) for n, body in enumerate(bodies))
    write(folder, {"table.py": HEAD + "".join(classes)})
    net = INPUTS + "".join(python(f"z{n}", f"table.L{n}", "x y") for n in range(len(bodies)))
    return imported(folder, net, **{"python_version": 3} | options)


def problem_of(result, name):
    return next((problem for problem in result.problems if problem.place.layer == name), None)


def noise(batch=2, height=5, width=6):
    rng = np.random.default_rng(batch)
    return {name: rng.uniform(-2, 2, (batch, c, height, width)).astype("f4") for name, c in (("x", 4), ("y", 1))}


def by_numpy(body, inputs):
    top = SimpleNamespace(reshape=lambda *shape: setattr(top, "data", np.zeros(shape, "f4")))
    names = {"np": np, "top": [top], "bottom": [SimpleNamespace(count=x.size) for x in inputs.values()]}
    names |= {name: x.copy() for name, x in inputs.items()}
    exec(body, names)
    return np.float32(names["z"])
