"""A damaged file gives a diagnostic or a valid model: never a traceback."""

import re
from dataclasses import fields

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from caffe_parser import ConversionError, limits
from caffe_parser.frontend.prototxt import syntax
from caffe_parser.frontend.prototxt.source import Source
from caffe_parser.options import Options
from tests.caffemodel import caffemodel
from tests.nets import TINY, TINY_NET
from tests.properties import converts_or_is_refused, is_extracted_or_refused, is_read_or_refused
from tests.saved import STRIPES
from tests.tables import CASES

seeded = settings(
    max_examples=400, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
WORDS = [*"{}[]<>:,#\"'\\", "", "-1", "0", "1", "2", "3", "7", "0.5", "-2", "99999", "2147483647", "1e38", "true", "x"]
places = st.integers(0, 10**6)


@seeded
@given(
    st.sampled_from(CASES), st.lists(st.tuples(places, st.sampled_from(WORDS), st.booleans()), min_size=1, max_size=3)
)
def test_a_prototxt_with_words_replaced(tmp_path, case, edits):
    net = case.row["net"]
    for place, word, numbers_only in edits:
        spans = [match.span() for match in re.finditer(r"-?\d[\d.]*" if numbers_only else r"\w+|\S", net)] or [(0, 0)]
        start, end = spans[place % len(spans)]
        net = net[:start] + word + net[end:]
    converts_or_is_refused(tmp_path, net, None, **case.options | {"fill_missing": True})


@seeded
@given(st.lists(st.tuples(places, st.sampled_from([*WORDS, ";", "\n", '"a"', "layer", "²"])), max_size=4))
def test_plain_layers_are_read_as_they_are_token_by_token(edits):
    net = TINY_NET
    for place, word in edits:
        net = net[: place % len(net)] + word + net[place % len(net) :]

    def read():
        try:
            head, layers = syntax.read_entries(Source("net", net))
        except ConversionError as error:
            return error.diagnostics
        return [(x.span, x.block, x.fault and (str(x.fault), x.fault.span)) for x in (head, *layers)]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(syntax, "plain_layer", lambda *_: None)
        token_by_token = read()
    assert read() == token_by_token


def test_a_long_run_of_spaces_is_read_once():
    gap = " " * 1_000_000  # a pattern that tried every split of it would never end
    _, (layer,) = syntax.read_entries(Source("net", f"layer {{ name{gap}\n:{gap}'a' }}"))
    assert layer.block["name"][0].value == "'a'"


def test_plain_layers_count_towards_the_limit_of_values(monkeypatch):
    monkeypatch.setattr(limits, "NET_VALUES", 10)
    net = "layer { blobs {\n" + "data: 1\n" * 3 + "} }\n"
    assert len(syntax.read_entries(Source("net", net * 2))[1]) == 2
    with pytest.raises(ConversionError, match="too-large"):
        syntax.read_entries(Source("net", net * 3))


@seeded
@given(st.lists(st.tuples(places, st.integers(0, 3), st.binary(max_size=3)), min_size=1, max_size=3))
def test_a_caffemodel_with_bytes_replaced(tmp_path, edits):
    data = bytearray(caffemodel(TINY.weights()))
    # The bytes around a name are the file's structure; the others are mostly values.
    structure = [match.start() + step for match in re.finditer(rb"conv1|norm1|score", data) for step in range(-6, 24)]
    for place, length, replacement in edits:
        start = max(structure[place % len(structure)], 0)
        data[start : start + length] = replacement
    converts_or_is_refused(tmp_path, TINY_NET, bytes(data))


@settings(seeded, max_examples=150)
@given(st.lists(st.tuples(places, st.integers(0, 255)), min_size=1, max_size=2))
def test_a_caffemodel_alone_with_bytes_replaced(tmp_path, edits):
    data = bytearray(STRIPES.read_bytes())
    for place, value in edits:
        data[place % len(data)] = value
    converts_or_is_refused(tmp_path, bytes(data), None)
    is_extracted_or_refused(tmp_path, bytes(data))


@seeded
@given(st.sampled_from([option.name for option in fields(Options)]), st.text("a1-.,:;=/[] ~\0é", max_size=12))
def test_any_text_for_an_option(name, text):
    is_read_or_refused(name, text)
