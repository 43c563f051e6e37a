"""The user's arrays and pictures, and blobs saved from Caffe."""

import numpy as np
import pytest
from PIL import Image

import caffe_parser
from caffe_parser import ConversionError
from caffe_parser.verify import verify_model
from caffe_parser.verify.picture import read_picture
from tests.tables import CASES, FOLDER
from tests.verify.nets import CLASSIFIER, Net, data, detector, layer

X = np.random.default_rng(0).uniform(-1, 1, (2, 3, 8, 8))
PIXELS = np.random.default_rng(0).integers(256, size=(4, 6, 3), dtype=np.uint8)
BGR = PIXELS.transpose(2, 0, 1)[::-1]
GREY = np.stack([PIXELS[..., 0]] * 3)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({}, "no values are given for `data`"),
        ({"date": X}, "did you mean `data`"),
        ({"data": X[0]}, r"\[3, 8, 8\], but the input is \[2, 3, 8, 8\]"),
        ({"data": X * np.nan}, "NaN"),
        ({"data": "text"}, "no array of real numbers"),
    ],
)
def test_run_refuses_bad_inputs(inputs, words, tmp_path):
    with pytest.raises(ConversionError, match=words):
        caffe_parser.run(CLASSIFIER.load(tmp_path), inputs)


@pytest.mark.parametrize("index", [-1, 3])
def test_run_refuses_an_index_out_of_range(index, tmp_path):
    graph = Net(data(3, 2) + data(1, name="i") + layer("pick", "BatchReindex", "data i")).load(tmp_path)
    with pytest.raises(ConversionError, match=r"(?s)outside 0 to 2.*layer `pick`"):
        caffe_parser.run(graph, {"data": np.ones((3, 2)), "i": [index]})


def _sideways(path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    Image.fromarray(np.rot90(PIXELS)).save(path, exif=exif)


@pytest.mark.parametrize(
    ("save", "planes"),
    [
        (Image.fromarray(PIXELS).save, BGR),
        (Image.fromarray(np.dstack([PIXELS, PIXELS[..., 0]])).save, BGR),
        (Image.fromarray(PIXELS[..., 0]).save, GREY),
        (Image.fromarray(PIXELS[..., 0].astype(np.uint16) * 257).save, GREY),
        (Image.fromarray(PIXELS).quantize().save, BGR),
        (_sideways, BGR),
    ],
    ids=["colour", "alpha", "grey", "16-bit", "palette", "rotated"],
)
def test_pictures_as_people_save_them(save, planes, tmp_path):
    save(tmp_path / "a.png")
    np.testing.assert_array_equal(read_picture(tmp_path / "a.png", (2, 3, "H", "W"), red_first=False), [planes] * 2)
    assert read_picture(tmp_path / "a.png", ("N", 1, 7, 5), red_first=False).shape == (1, 1, 7, 5)


def test_picture_is_red_first_for_a_model_that_swaps(tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "a.png")
    graph = Net(data(1, 3, 4, 6) + layer("y", "AbsVal", "data")).load(tmp_path, swap_rb=True)
    caffe_parser.save(graph, tmp_path / "net.onnx")
    np.savez(tmp_path / "caffe.npz", y=BGR[None])
    assert verify_model(graph, tmp_path / "net.onnx", {"data": tmp_path / "a.png"}, tmp_path / "caffe.npz").passed


@pytest.mark.parametrize("name", ["a.npy", "a.png", "a.npz", "net.onnx"])
@pytest.mark.parametrize("kept", [0, 0.1, 0.7])
def test_damaged_file_is_named(name, kept, tmp_path):
    model, path = CLASSIFIER.convert(tmp_path), tmp_path / name
    np.save(tmp_path / "a.npy", X)
    np.savez(tmp_path / "a.npz", data=X)
    Image.fromarray(PIXELS).save(tmp_path / "a.png")
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    arguments = {"a.npz": {"expected": path}, "net.onnx": {}}.get(name, {"inputs": {"data": path}})
    with pytest.raises(ConversionError) as caught:
        CLASSIFIER.verify(model, **arguments)
    (problem,) = caught.value.diagnostics
    assert problem.place.file == str(path)
    assert problem.code in ("bad-array", "bad-picture", "bad-model")


def test_pickle_is_not_loaded(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}]))
    with pytest.raises(ConversionError, match="holds object"):
        CLASSIFIER.verify(CLASSIFIER.convert(tmp_path), inputs={"data": tmp_path / "a.npy"})


def test_expected_outputs_from_caffe(tmp_path):
    case = next(case for case in CASES if case.family == "dense")
    graph = caffe_parser.load(*case.write(tmp_path), **case.options)
    caffe_parser.save(graph, tmp_path / "net.onnx")
    with np.load(FOLDER / "dense.npz") as recorded:
        blobs = {name: recorded[f"{case.name}/0/{name}"].reshape(x.shape) for name, x in graph.outputs.items()}
    for factor, codes in ((1, []), (1.01, ["expected-differs"])):
        np.savez(tmp_path / "caffe.npz", **case.inputs(), **{name: x * factor for name, x in blobs.items()})
        report = verify_model(graph, tmp_path / "net.onnx", expected=tmp_path / "caffe.npz")
        assert [problem.code for problem in report.diagnostics()] == codes
        assert report.passed == (not codes)


def test_expected_inner_blobs_name_the_layer_that_a_fork_changed(tmp_path):
    fork = CLASSIFIER.edited('"conv1" bottom: "conv2"', '"conv2" bottom: "conv2"')
    blobs = caffe_parser.run(fork.load(tmp_path, outputs="conv1,conv2,sum,fc,prob"), {"data": X})
    np.savez(tmp_path / "caffe.npz", data=X, **blobs)
    (problem,) = CLASSIFIER.verify(CLASSIFIER.convert(tmp_path), expected=tmp_path / "caffe.npz").diagnostics()
    assert (problem.code, problem.place.layer) == ("expected-differs", "sum")


def test_expected_emptiness_proves_nothing(tmp_path):
    net, inputs = detector(threshold=1), {"data": np.ones((1, 3, 12, 12))}
    np.savez(tmp_path / "caffe.npz", **caffe_parser.run(net.load(tmp_path), inputs))
    assert net.verify(net.convert(tmp_path), inputs=inputs, expected=tmp_path / "caffe.npz").verdict == "inconclusive"


@pytest.mark.parametrize(("blobs", "words"), [({"prob": X}, "given as `data`"), ({"data": X, "fc": X}, "lacks `prob`")])
def test_expected_needs_the_inputs_and_the_outputs(blobs, words, tmp_path):
    np.savez(tmp_path / "caffe.npz", **blobs)
    with pytest.raises(ConversionError, match=words):
        CLASSIFIER.verify(CLASSIFIER.convert(tmp_path), expected=tmp_path / "caffe.npz")
