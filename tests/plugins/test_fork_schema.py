"""How a plugin reads its fields, with --proto and without."""

import numpy as np
import pytest

import caffe_parser
from caffe_parser.check import check_net

SCHEMA = """
    syntax = "proto2";
    package caffe;
    message NetParameter {
      repeated V1LayerParameter layers = 2;
      repeated LayerParameter layer = 100;
    }
    message LayerParameter {
      optional string name = 1; optional string type = 2; repeated string bottom = 3; repeated string top = 4;
      optional OwnParameter own_param = 5;
      optional OwnParameter relu_param = 6;
    }
    message V1LayerParameter {
      enum LayerType { NONE = 0; OWN = 40; }
      optional string name = 1; optional LayerType type = 2; repeated string bottom = 3; repeated string top = 4;
      optional OwnParameter own_param = 5;
    }
    message FillerParameter { optional string type = 1 [default = "constant"]; optional float value = 2; }
    message OwnParameter { optional float gain = 1 [default = 2]; optional FillerParameter filler = 2; }
"""
PLUGIN = """
    from caffe_parser import Blob, parses

    @parses("Own")
    def parse(layer, op):
        y = op.add("Power", op.bottom, scale=layer.own_param.gain)
        if layer.own_param.HasField("filler"):
            y = op.add("Scale", y, *op.weights(Blob("gains", (op.channels(),), layer.own_param.filler)))
        return y
"""
X = np.ones((1, 2, 3), np.float32)


@pytest.fixture
def own(write):
    return {"plugin": write("own.py", PLUGIN), "proto": write("a=fork/caffe.proto", SCHEMA)}


def gain(net, **options):
    return caffe_parser.run(caffe_parser.load(net, **options), {"data": X})["y"].mean()


def test_forks_with_one_package_meet_in_one_process(net, own, write):
    assert gain(net(), **own) == 2
    assert gain(net(), **own | {"proto": write("caffe.proto", SCHEMA.replace("default = 2", "default = 5"))}) == 5


def test_an_old_layer_of_the_forks_own_type(write, own):
    layer = 'layers { name: "own" type: OWN bottom: "data" top: "y" own_param { gain: 7 } }'
    assert gain(write("v1.prototxt", f'input: "data"\n{layer}'), input_shape="data:1,2,3", **own) == 7


def test_the_forks_filler_fills(net, own):
    assert gain(net(fields="own_param { filler { value: 4 } }"), fill_missing=True, **own) == 8


def test_a_forks_field_on_a_stock_layer_is_still_an_error(net, own):
    (problem,) = check_net(net("ReLU", "relu_param { gain: 3 }"), **own).problems
    assert (problem.code, problem.place.field) == ("unknown-field", "relu_param.gain")


def test_a_field_that_the_fork_lacks(net, own):
    (problem,) = check_net(net(fields="own_param { gian: 3 }"), **own).problems
    assert (problem.code, problem.place.field, problem.place.line) == ("unknown-field", "own_param.gian", 2)


def test_without_a_schema_fields_are_read_as_written(net, own):
    assert gain(net(fields="own_param { gain: 3 }"), plugin=own["plugin"]) == 3
    (problem,) = check_net(net(fields="own_param { }"), plugin=own["plugin"]).problems
    assert (problem.code, problem.place.line) == ("plugin-fault", 5)
    assert "--proto" in problem.message


def test_declared_fields_have_defaults_and_types(net, write):
    plugin = write("own.py", PLUGIN.replace('"Own"', '"Own", fields={"own_param": {"gain": 2.5}}'))
    assert gain(net(), plugin=plugin) == 2.5
    (problem,) = check_net(net(fields="own_param { gain: much }"), plugin=plugin).problems
    assert problem.code == "invalid-value"


@pytest.mark.parametrize("fields", ["own_param { gain: 3 shift: 1 }", "own_param { gain: 3 } relu_param { gain: 1 }"])
def test_a_written_field_that_the_plugin_did_not_read_is_an_error(net, own, fields):
    (problem,) = check_net(net(fields=fields), plugin=own["plugin"]).problems
    assert (problem.code, problem.place.line) == ("unread-field", 2)


@pytest.mark.parametrize(
    ("field", "default"),
    [
        ("prior_box_param.clip", False),
        ("proposal_param.pre_nms_topn", 6000),
        ("upsample_param.scale", 0),
        ("detection_output_param.CENTER_SIZE", 2),
    ],
)
def test_no_rare_fork_gives_a_plugin_its_defaults(net, write, field, default):
    code = f"import caffe_parser\ncaffe_parser.parses('Own')(lambda layer, op: op.bottom * int(layer.{field}))"
    assert gain(net(), plugin=write("own.py", code)) == default


@pytest.mark.parametrize(
    ("schema", "line"),
    [(SCHEMA.replace("OwnParameter relu", "Absent relu"), 10), ('syntax = "proto2"; message Other {}', 0)],
    ids=["does not compile", "no net"],
)
def test_a_bad_schema(net, write, schema, line):
    proto = write("caffe.proto", schema)
    (problem,) = check_net(net("ReLU"), proto=proto).problems
    assert (problem.code, problem.place.file, problem.place.line) == ("bad-proto", str(proto), line)


def test_asking_for_a_field_that_the_schema_lacks_is_a_mistake(net, write, own):
    write("own.py", PLUGIN.replace('HasField("filler")', 'HasField("filer")'))
    (problem,) = check_net(net(), **own).problems
    assert (problem.code, problem.place.line) == ("plugin-fault", 6)
    assert "has no field `own_param.filer`" in problem.message
