import os
import shutil

import pytest

import caffe_parser
from tests.nets import TINY, load, write


@pytest.mark.parametrize(
    "swap", [os.replace, pytest.param(shutil.copy2, marks=pytest.mark.skipif(os.name == "nt", reason="needs st_ctime"))]
)
def test_weights_swapped_for_a_file_of_the_same_size_and_time(tmp_path, swap):
    (tmp_path / "other").mkdir()
    _, other = write(tmp_path / "other", weights={k: [2 * b for b in blobs] for k, blobs in TINY.weights().items()})
    graph, weights = load(tmp_path, weights=TINY.weights()), tmp_path / "net.caffemodel"
    shutil.copystat(weights, other)
    while other.stat().st_ctime_ns == weights.stat().st_ctime_ns:  # until the file system's clock has moved
        shutil.copystat(weights, other)
    assert other.stat().st_size == weights.stat().st_size
    swap(other, weights)
    with pytest.raises(caffe_parser.ConversionError, match="weights-changed"):
        caffe_parser.save(graph, tmp_path / "out.onnx")
