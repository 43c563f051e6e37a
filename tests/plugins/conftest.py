import textwrap

import pytest

INPUT = 'layer { name: "data" type: "Input" top: "data" input_param { shape { dim: 1 dim: 2 dim: 3 } } }\n'


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def net(write):
    """A net whose layer `own`, on line 2, turns `data` of shape [1, 2, 3] into `y`."""

    def net(layer_type="Own", fields="", after=""):
        layer = f'layer {{ name: "own" type: "{layer_type}" bottom: "data" top: "y" {fields} }}\n'
        return write("net.prototxt", INPUT + layer + after)

    return net
