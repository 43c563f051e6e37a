"""One net's weights in every encoding, and what is wrong with the files that people bring instead."""

import gzip
import io
import os
import tarfile

import h5py
import numpy as np
import pytest

import caffe_parser
from caffe_parser import limits
from caffe_parser.frontend.weights.stored import WeightsFile
from tests import caffemodel as cm
from tests.nets import TINY, TINY_NET, assert_is_tiny, assert_refused, layer, load, outputs, refusal, source

WEIGHTS = TINY.weights()
CLEAN = cm.caffemodel(WEIGHTS)


def unpacked(array, number=5, dtype="<f4"):
    tag = cm.varint(number << 3 | (5 if dtype == "<f4" else 1))
    return b"".join(tag + value.tobytes() for value in array.astype(dtype).ravel())


def with_shape(values):
    return cm.caffemodel(WEIGHTS, lambda array: values(array) + cm.shape_field(array.shape))


def without(name):
    return {layer: blobs for layer, blobs in WEIGHTS.items() if layer != name}


def tar_of(data):
    buffer, member = io.BytesIO(), tarfile.TarInfo("net.caffemodel")
    member.size = len(data)
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


ENCODINGS = {
    "double": with_shape(lambda a: cm.floats(a * 0) + cm.chunk(8, a.astype("<f8").tobytes())),
    "unpacked": with_shape(unpacked),
    "unpacked double": with_shape(lambda a: unpacked(a, 8, "<f8")),
    "mixed runs": with_shape(lambda a: cm.floats(a.ravel()[:1]) + unpacked(a.ravel()[1:3]) + cm.floats(a.ravel()[3:])),
    "with diffs": with_shape(lambda a: unpacked(a) + unpacked(a + 1, 6) + cm.chunk(6, a.tobytes())),
    "nvcaffe raw": with_shape(lambda a: cm.scalar(10, 1) + cm.chunk(12, a.tobytes())),
    "unpacked dims": cm.caffemodel(
        WEIGHTS, lambda a: cm.chunk(7, b"".join(cm.scalar(1, n) for n in a.shape)) + cm.floats(a)
    ),
    "legacy dims win": cm.caffemodel(WEIGHTS, lambda a: cm.legacy_blob(a) + cm.shape_field([7])),
    "v1": cm.caffemodel(WEIGHTS, cm.legacy_blob, cm.v1_layer),
    "v0": cm.caffemodel(WEIGHTS, cm.legacy_blob, cm.v0_layer),
    "a fork's fields": CLEAN + cm.chunk(100, cm.chunk(1, b"pool1") + cm.chunk(148, b"\xff\xff") + cm.scalar(147, 3)),
    "a name whose length reads as #": cm.chunk(1, b"x" * ord("#")) + CLEAN,
    "training layers": cm.layer("aux_classifier", [cm.blob([1, 2])]) + CLEAN,
    "the last of one name": cm.caffemodel({"score": [a + 1 for a in WEIGHTS["score"]]}) + CLEAN,
}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_gives_the_same_net(tmp_path, encoding):
    assert_is_tiny(tmp_path, weights=ENCODINGS[encoding])


BROKEN = {
    "none": (None, "missing-weights", ["no weights file", "conv1", "--fill-missing"]),
    "empty": (b"", "missing-weights", ["empty"]),
    "truncated": (CLEAN[:-9], "damaged-weights", ["truncated"]),
    "a length past the file": (cm.varint(100 << 3 | 2) + cm.varint(1 << 60), "damaged-weights", ["truncated"]),
    "cut between layers": (without("score"), "missing-weights", ["score"]),
    "frozen layer absent": (without("norm1"), "missing-weights", ["norm1"]),
    "renamed": (without("conv1") | {"conv_1": WEIGHTS["conv1"]}, "missing-weights", ["`conv_1`?"]),
    "no bias": (WEIGHTS | {"conv1": WEIGHTS["conv1"][:1]}, "weights-mismatch", ["conv1", "bias_term"]),
    "blobs for a pooling": (WEIGHTS | {"pool1": [np.ones(4)]}, "weights-mismatch", ["pool1"]),
    "transposed": (WEIGHTS | {"score": [a.T for a in WEIGHTS["score"]]}, "weights-mismatch", ["[5, 36]", "[36, 5]"]),
    "fewer values than the shape": (
        CLEAN + cm.layer("conv1", [cm.shape_field([4, 3, 3, 3]) + cm.floats([1]), cm.blob(np.ones(4))]),
        "damaged-weights",
        ["conv1", "1 values"],
    ),
    "lfs pointer": (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "not-weights", ["LFS"]),
    "web page": (b"<!DOCTYPE html>\n<html>", "not-weights", ["HTML"]),
    "gzip": (gzip.compress(CLEAN), "not-weights", ["archive"]),
    "tar": (tar_of(CLEAN), "not-weights", ["archive"]),
    "the prototxt": (TINY_NET.encode(), "not-weights", ["prototxt"]),
    "solverstate": (cm.scalar(1, 5000) + cm.chunk(2, b"a_iter_5000.caffemodel"), "not-weights", ["solverstate"]),
    "endless fields": (b"\x18\x00" * (limits.CAFFEMODEL_FIELDS + 1), "too-large", ["fields"]),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_each_fault_is_named_once(tmp_path, fault):
    weights, code, words = BROKEN[fault]
    assert_refused(tmp_path, code, words, weights=weights)


def test_a_folder_or_a_missing_file(tmp_path):
    assert_refused(tmp_path, "cannot-read", ["folder"], weights=tmp_path)
    assert_refused(tmp_path, "cannot-read", ["no such file"], weights=tmp_path / "absent")


def test_another_input_size_names_the_layer_that_pins_it(tmp_path):
    assert_refused(tmp_path, "weights-mismatch", ["score", "36"], weights=WEIGHTS, input_shape="data:1,3,12,12")
    assert_refused(tmp_path, "size-pinned", ["score", "36"], weights=WEIGHTS, input_shape="data:N,3,H,W")


def test_every_layer_with_values_that_are_not_finite_is_named(tmp_path):
    spoilt = {
        name: [blobs[0] * value, blobs[1]]
        for (name, blobs), value in zip(without("norm1").items(), (np.nan, np.inf), strict=True)
    }
    problems = refusal(tmp_path, weights=WEIGHTS | spoilt)
    assert [(problem.code, problem.place.layer) for problem in problems] == [
        ("not-finite", "conv1"),
        ("not-finite", "score"),
    ]


@pytest.mark.parametrize("length", [10, len(CLEAN)])
def test_weights_that_change_after_loading(tmp_path, length):
    graph = load(tmp_path, weights=WEIGHTS)
    (tmp_path / "net.caffemodel").write_bytes(bytes(length))
    os.utime(tmp_path / "net.caffemodel", (1, 1))
    with pytest.raises(caffe_parser.ConversionError, match="weights-changed"):
        caffe_parser.save(graph, tmp_path / "out.onnx")
    assert not (tmp_path / "out.onnx").exists()


def test_the_second_layer_of_one_name_gets_no_weights(tmp_path):
    net = source(2, 3) + layer("twin", "Bias", "x", "a") + layer("twin", "Bias", "a", "y")
    assert_refused(tmp_path, "missing-weights", ["earlier layer", ":3"], net, {"twin": [np.ones(3)]})


def test_shared_blobs_must_agree_in_shape(tmp_path):
    shared = 'param {{ name: "w" }} inner_product_param {{ num_output: {} bias_term: false }}'
    net = (
        source(2, 6)
        + layer("a", "InnerProduct", "x", more=shared.format(4))
        + layer("y", "InnerProduct", "a", more=shared.format(6))
    )
    assert_refused(tmp_path, "invalid-layer", ["PERMISSIVE"], net, {"a": [np.ones((4, 6))]})


def hdf5(folder, weights=WEIGHTS, **how):
    with h5py.File(folder / "net.h5", "w") as file:
        for name, blobs in weights.items():
            for index, array in enumerate(blobs):
                file.create_dataset(f"data/{name}/{index}", data=array, **how)
    return folder / "net.h5"


@pytest.mark.parametrize("how", [{}, {"compression": "gzip"}, {"dtype": "f8"}, {"dtype": ">f4"}])
def test_hdf5(tmp_path, how):
    assert_is_tiny(tmp_path, weights=hdf5(tmp_path, **how))


def test_hdf5_with_a_slash_in_a_name(tmp_path):
    path = hdf5(tmp_path, without("score") | {"fc/score": WEIGHTS["score"]})
    assert_is_tiny(tmp_path, TINY_NET.replace('name: "score"', 'name: "fc/score"'), path)


@pytest.mark.parametrize("way", ["link", "storage", "virtual"])
def test_hdf5_cannot_reach_another_file(tmp_path, way):
    other, path = str(hdf5(tmp_path).rename(tmp_path / "other.h5")), hdf5(tmp_path)
    with h5py.File(path, "a") as file:
        del file["data/score/1"]
        if way == "link":
            file["data/score/1"] = h5py.ExternalLink(other, "data/score/1")
        elif way == "storage":
            file.create_dataset("data/score/1", (5,), "f4", external=[(other, 0, 20)])
        else:
            layout = h5py.VirtualLayout((5,), "f4")
            layout[:] = h5py.VirtualSource(other, "data/score/1", (5,))
            file.create_virtual_dataset("data/score/1", layout)
    assert_refused(tmp_path, "damaged-weights", ["another file"], weights=path)


def test_truncated_hdf5(tmp_path):
    assert_refused(tmp_path, "damaged-weights", ["truncated"], weights=hdf5(tmp_path).read_bytes()[:3000])


def test_layer_weights_replace_the_first_blobs(tmp_path):
    np.save(tmp_path / "w.npy", np.asfortranarray(WEIGHTS["score"][0].astype("f8")))
    stale = WEIGHTS | {"score": [np.zeros((5, 36)), WEIGHTS["score"][1]]}
    assert_is_tiny(tmp_path, weights=stale, layer_weights=f"score={tmp_path / 'w.npy'}")


def test_layer_weights_for_a_layer_that_the_caffemodel_lacks(tmp_path):
    """As with the colorization net's cluster centres: the bias keeps its filler's zeros."""
    net = source(1, 3, 1, 1) + layer(
        "ab", "Convolution", "x", more="convolution_param { num_output: 2 kernel_size: 1 }"
    )
    centres = np.arange(6).reshape(2, 3)
    np.save(tmp_path / "c.npy", centres)
    graph = load(tmp_path, net, layer_weights={"ab": [tmp_path / "c.npy"]})
    assert outputs(graph, {"x": np.ones((1, 3, 1, 1), "f4")})["ab"].ravel().tolist() == [3, 12]
    np.save(tmp_path / "c.npy", centres.T)
    assert_refused(tmp_path, "weights-mismatch", ["transpose"], net, layer_weights={"ab": tmp_path / "c.npy"})
    np.save(tmp_path / "c.npy", np.array([{}]), allow_pickle=True)
    assert_refused(tmp_path, "not-weights", [".npy"], net, layer_weights={"ab": tmp_path / "c.npy"})


@pytest.mark.parametrize("count", [1, 1000, 4096, 4097])
@pytest.mark.parametrize("dtype", ["<f4", ">g"])
def test_any_order_of_reads_gives_the_files_values(tmp_path, count, dtype):
    values = np.arange(20_000).astype(dtype)
    (path := tmp_path / "values").write_bytes(b"\0" + values.tobytes())
    tensor = WeightsFile(path).run(1, values.size, values.dtype)
    for start in (0, 0, 3096, 3097, 100, values.size - count):
        read = tensor.read(start, start + count)
        np.testing.assert_array_equal(read, values[start : start + count])
        read[:] = -1  # a later read must not see this


def test_weights_that_overflow_when_they_are_folded(tmp_path):
    net = source(1, 2) + layer("a", "InnerProduct", "x", more="inner_product_param { num_output: 1 bias_term: false }")
    net += layer("y", "Power", "a", more="power_param { scale: 1e10 }")
    weights = {"a": [np.full((1, 2), 1e30)]}
    assert_refused(tmp_path, "not-finite", ["`a`", "--no-optimize"], net, weights)
    y = outputs(load(tmp_path, net, weights), {"x": np.full((1, 2), 1e-20, "f4")}, no_optimize=True)["y"]
    np.testing.assert_allclose(y, [[2e20]], 1e-6)
