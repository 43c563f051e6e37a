import sys

import numpy as np
import pytest

from caffe_parser import ConversionError, init_batch
from caffe_parser.batch.job_file import read_job_file
from tests.frontend.test_training_nets import BODY, LOSS, data
from tests.nets import TINY, TINY_NET, layer
from tests.saved import STRIPES, saved


def pairs_in(path):
    return {job.weights and job.weights.as_posix(): job.net.as_posix() for job in read_job_file(path).jobs}


def test_models_are_paired_by_name_and_else_by_layers_and_shapes(zoo):
    zoo.model("nets/first", layer="ip", outputs=2, weights="snapshots/iter_1")
    zoo.model("nets/second", layer="ip", outputs=3, weights="snapshots/iter_2")
    zoo.model("x/deploy", layer="same", weights="x/net")
    zoo.model("y/deploy", layer="same", weights="y/net")
    loss = 'layer { name: "loss" type: "EuclideanLoss" bottom: "y" bottom: "y" top: "loss" }'
    zoo.write("x/net.prototxt", (zoo.folder / "x/deploy.prototxt").read_text() + loss)
    zoo.write("x/solver.prototxt", 'net: "net.prototxt"\nbase_lr: 0.1\n')
    zoo.net_of("plain", "TanH")
    done = zoo.command("--init", ".")
    assert pairs_in(zoo.file) == {
        "a.caffemodel": "a.prototxt",
        "b.caffemodel": "b.prototxt",
        "snapshots/iter_1.caffemodel": "nets/first.prototxt",
        "snapshots/iter_2.caffemodel": "nets/second.prototxt",
        "x/net.caffemodel": "x/deploy.prototxt",
        "y/net.caffemodel": "y/deploy.prototxt",
        None: "plain.prototxt",
    }
    for name in ("x/net.prototxt", "x/solver.prototxt"):
        assert f"left out `{name}`" in done.stdout
        assert name in read_job_file(zoo.file).left_out
    assert zoo.run() == ["converted"] * 7


def test_a_net_without_weights_gets_a_job_only_if_that_can_succeed(zoo):
    zoo.write("more/train.prototxt", data("HDF5Data") + BODY + LOSS)
    zoo.write("more/odd.prototxt", TINY_NET.replace('"Convolution"', '"Wobble"'))
    zoo.net_of("stranger", "Wobble")
    starter = init_batch(zoo.folder)
    assert [doubt.split("`")[1] for doubt in starter.doubts] == [
        "more/odd.prototxt",
        "more/train.prototxt",
        "stranger.prototxt",
    ]
    assert zoo.run() == ["converted"] * 2


def test_every_caffemodel_is_in_the_report(zoo):
    zoo.write("stripes.caffemodel", STRIPES.read_bytes())
    zoo.write("unsized.caffemodel", saved(data("HDF5Data") + BODY + LOSS, TINY.weights()))
    zoo.write("broken.caffemodel", STRIPES.read_bytes()[:900])
    zoo.model("bare", layer="other")
    (zoo.folder / "bare.prototxt").unlink()
    doubts = "\n".join(init_batch(zoo.folder).doubts)
    assert "`broken` will fail" in doubts
    assert "`unsized` needs `input_shape`" in doubts
    names = [job.name for job in read_job_file(zoo.file).jobs]
    assert dict(zip(names, zoo.run(), strict=True)) == {
        **dict.fromkeys(("a", "b", "stripes"), "converted"),
        "broken": "damaged-weights",
        "bare": "no-net",
        "unsized": "input-shape",
    }
    zoo.file.write_text(zoo.file.read_text().replace("# input_shape: data:1,3,8,8", "input_shape: data:1,3,8,8"))
    assert zoo.run()[names.index("unsized")] == "converted"


@pytest.mark.parametrize("source", [data("HDF5Data"), data("Data", "transform_param { crop_size: 8 }")])
def test_a_caffemodel_is_not_given_a_net_that_only_has_its_layers_names(zoo, source):
    zoo.write("tiny/net.caffemodel", saved(TINY_NET, TINY.weights()))
    other = BODY.replace("num_output: 5", "num_output: 6") + layer("prob", "Softmax", "score")
    zoo.write("tiny/other.prototxt", source + other)
    (job,) = read_job_file(init_batch(zoo.folder / "tiny").path).jobs
    assert (job.net.name, job.weights) == ("net.caffemodel", None)


@pytest.mark.parametrize(("stride", "net"), [(1, "deploy.prototxt"), (2, "snapshot.caffemodel")])
def test_nor_one_with_other_strides(zoo, stride, net):
    text = TINY_NET.replace("kernel_size: 3 stride: 2", "global_pooling: true")
    weights = TINY.weights() | {"score": [np.ones((5, 4)), np.ones(5)]}
    zoo.write("tiny/snapshot.caffemodel", saved(text, weights))
    zoo.write("tiny/deploy.prototxt", text.replace("bias_term: true", f"stride: {stride}"))
    assert [job.net.name for job in read_job_file(init_batch(zoo.folder / "tiny").path).jobs] == [net]


def test_nets_may_share_a_caffemodel(zoo):
    for stage in ("one", "two"):
        zoo.model(f"cascade/{stage}", layer=stage)
    zoo.write("cascade/all.caffemodel", b"".join(path.read_bytes() for path in zoo.folder.glob("cascade/*.caffemodel")))
    for stage in ("one", "two"):
        (zoo.folder / f"cascade/{stage}.caffemodel").unlink()
    starter = init_batch(zoo.folder / "cascade")
    jobs = read_job_file(starter.path).jobs
    assert [(job.name, job.weights.name) for job in jobs] == [("one", "all.caffemodel"), ("two", "all.caffemodel")]
    assert not starter.doubts


def test_a_doubtful_pair_is_pointed_out(zoo):
    zoo.model("twin", weights="snapshot")
    zoo.model("odd/deploy", outputs=7, weights="odd/trained")
    zoo.write("odd/deploy.prototxt", (zoo.folder / "a.prototxt").read_text())
    misfit, ambiguous = init_batch(zoo.folder).doubts[:2]
    assert "`trained`: its weights do not fit" in misfit
    assert "`snapshot`: its weights also fit" in ambiguous
    assert pairs_in(zoo.file)["odd/trained.caffemodel"] == "odd/deploy.prototxt"


@pytest.mark.parametrize("name", ["no", "1.10", "null", "{x} #y", "a', b", "~", "模型"])
def test_any_file_name_stays_a_name(zoo, tmp_path, name):
    zoo.model(f"{name}/{name}")
    for folder, target in [(zoo.folder, zoo.file), (zoo.folder / name, tmp_path / "elsewhere" / "jobs.yaml")]:
        init_batch(folder, target)
        nets = [(job.folder / job.net).resolve() for job in read_job_file(target).jobs]
        assert (zoo.folder / name / f"{name}.prototxt").resolve() in nets


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
@pytest.mark.parametrize("name", ["\udcc4\udce3", "a\nb", "a\\b", "a:b"])
def test_a_name_that_a_job_file_cannot_spell_costs_only_its_own_job(tmp_path, name):
    for stem in (name, "good"):
        (tmp_path / f"{stem}.caffemodel").write_bytes(STRIPES.read_bytes())
    starter = init_batch(tmp_path)
    (doubt,) = starter.doubts
    assert doubt.isprintable()
    assert "rename it" in doubt
    assert sorted((job.folder / job.net).exists() for job in read_job_file(starter.path).jobs) == [False, True]


def test_no_file_is_replaced(zoo):
    zoo.write("jobs.yaml", "mine")
    with pytest.raises(ConversionError, match="already there"):
        init_batch(zoo.folder)
    assert zoo.file.read_text() == "mine"


def test_a_folder_without_models_gets_no_file(tmp_path):
    with pytest.raises(ConversionError, match="no model"):
        init_batch(tmp_path)
    assert not list(tmp_path.iterdir())
