"""Code for Python 2, an old NumPy and an old Caffe runs as it is, and what the files cannot tell is asked."""

import copy

import numpy as np
import pytest

import caffe_parser
from tests.nets import source
from tests.python_layers.layers import import_table, imported, noise, problem_of, python, table, write

# After `#` stands what Python 2.7 gives for z. Old NumPy's rules are from its release notes.
PYTHON_2 = table("""
z = [7 / 2, -7 / 2, 7 / 2.0, 7. / 2]  # [3, -4, 3.5, 3.5]
a = [7, 9]; a[1] /= 2; self.b = 7; self.b /= 2; z = a + [self.b]  # [7, 4, 3]
a = np.array([7, 9, 11]); v = a[1:]; a[1:] /= 2; z = np.append(v / 3, np.divide(7, 2))  # [1, 1, 3]
z = [round(2.5), round(-0.5), round(0.125, 2), round(7) / 2, math.floor(7.2) / 2]  # [3, -1, 0.13, 3.5, 3.5]
z = range(2) + map(abs, [-3]) + [len(zip("ab", "cd")), reduce(max, xrange(5))]  # [0, 1, 3, 2, 4]
d = {"a": 2, "b": 3}; z = [sum(v for k, v in d.iteritems()), d.has_key("a"), sorted(d.values())[0]]  # [5, 1, 2]
z = [010, 5L, 1 <> 2, len(`12`), eval("7 / 2 + 010"), isinstance("a", basestring)]  # [8, 5, 1, 2, 11, 1]
try: raise ValueError, "x" | except ValueError, error: z = [len(error.args)]  # [1]
import sys; print >>sys.stderr, "a", x.max(); print "b" | z = [(lambda (a, b): a - b)((3, 1))]  # [2]
z = np.ones(2, np.int) * np.float(2) * np.product([1, 2])  # [4, 4]
z = np.zeros(3.0); z[1.0:np.ceil(1.5)] = np.arange(9)[[slice(4, 5)]]; z[2] = np.ones(1)  # [0, 4, 1]
import yaml, cPickle; z = cPickle.loads(cPickle.dumps(yaml.load("a: !!python/tuple [1, 2]")["a"]))  # [1, 2]
z = [self.phase, self.phase == caffe.TEST, str(self.phase) == "TEST", self.param_str_ == ""]  # [1, 1, 1, 1]
""")


@pytest.fixture(scope="module")
def python_2(tmp_path_factory):
    return import_table(tmp_path_factory.mktemp("old"), PYTHON_2, python_version=None)


def run(result, name="z"):
    assert not (problem := problem_of(result, name)), str(problem)
    graph = copy.copy(result.graph)
    graph.outputs, graph.nodes = {"z": graph.outputs[name]}, [node for node in graph.nodes if node.type != "Faulty"]
    return caffe_parser.run(graph, {name: noise()[name] for name in graph.inputs})["z"]


@pytest.mark.parametrize(("index", "body"), list(enumerate(PYTHON_2)))
def test_a_file_that_only_python_2_reads_gives_its_results(python_2, index, body):
    np.testing.assert_allclose(run(python_2, f"z{index}"), eval(body.rpartition("#")[2]), 1e-6)


@pytest.mark.parametrize(
    ("body", "version", "expected"),
    [
        ("z = [7 / 2]", "2.7", 3),
        ("z = [7 / 2]", 3, 3.5),
        ("z = [7 / 2 for _ in xrange(1)]", None, 3),
        ("z = [7 / 2]; f''", None, 3.5),
        ("z = np.ones(1) * len(range(x.shape[1] / 2))", None, 2),
        ("z = [6 / 2]", None, 3),
    ],
)
def test_division_follows_the_version_that_is_given_or_shown(tmp_path, body, version, expected):
    assert run(import_table(tmp_path, [body], python_version=version), "z0") == [expected]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("z = x * (7 / 2)", "z = x * (7 / 2)"),
        ("z = x.argmax(1) / 2", "z = x.argmax(1) / 2"),
        ("z = x * (7 / 2)\nif False: xrange(1)", "z = x * (7 / 2)"),
        ("try: r = xrange\nexcept NameError: r = range\nz = [7 / 2 for _ in r(1)]", "7 / 2"),
        ("z = x * round(2.5)", "Python 2 and 3 give different results"),
        ("z = np.array([6 / 2]); z[0] = 0.5", "Python 2 and 3 give different results"),
    ],
)
def test_where_the_version_matters_and_nothing_shows_it_we_ask(tmp_path, body, words):
    (problem,) = import_table(tmp_path, [body], python_version=None).problems
    assert problem.code == "python-version"
    assert words in str(problem)
    assert "--python-version 2" in problem.help


def test_a_version_that_the_file_contradicts_is_refused(tmp_path):
    (problem,) = import_table(tmp_path, ["print 1\nz = x"], python_version=3).problems
    assert (problem.code, problem.place.file) == ("python-version", str(tmp_path / "table.py"))


def test_what_python_2_left_to_chance_or_to_the_fork_is_refused(tmp_path):
    bodies = {
        "z = {'a': 1, 'b': 2}.values()": "the order of a dict",
        "z = [ord(letter) for letter in {'a', 'b'}]": "the order of a dict or a set",
        "i = 1; [i for i in range(3)]; z = x[:, i]": "overwrites `i`",
        "z = x * (self.phase == 'TEST')": "depends on the fork",
    }
    problems = import_table(tmp_path, bodies, python_version=2).problems
    assert [words in problem.message for words, problem in zip(bodies.values(), problems, strict=True)] == [True] * 4


def test_an_old_repository_is_imported_as_it_is(tmp_path):
    files = {
        "lib/caffe/__init__.py": "from ._caffe import Net",
        "lib/caffe/own_layers/__init__.py": "",
        "lib/caffe/own_layers/scaling.py": "from pack.layer import Scaling",
        "lib/statistics.py": "FACTOR = 7 / 2",
        "lib/pack/__init__.py": "",
        "lib/pack/numbers.py": "from __future__ import division\nHALF = 1 / 2",
        "lib/pack/layer.py": """
            import os, sys
            sys.path.insert(0, os.path.join(os.path.dirname(__file__), "..", "..", "more"))
            import no_such_plots.pyplot as plt
            from no_such_package.compiled import nms, Base
            from numpy import *
            import numbers, statistics, offsets
            from caffe import Layer
            from caffe.proto import caffe_pb2
            try:
                from no_such_speedup import ONE
            except ImportError:
                ONE = max(1, 0)
            plt.switch_backend("Agg")
            class Unused(Base): pass
            class Scaling(Layer):
                def reshape(self, bottom, top):
                    top[0].reshape(*bottom[0].shape)
                def forward(self, bottom, top):
                    x = bottom[0].data
            \ttop[0].data[...] = x * statistics.FACTOR * numbers.HALF * ONE + offsets.OFFSET
            """,
        "more/offsets.py": "OFFSET = 3 / 2",
    }
    write(tmp_path, files)
    net = source(2, 4, 5, 6) + python("z", "caffe.own_layers.scaling.Scaling")
    result = imported(tmp_path, net, python_path=tmp_path / "lib")
    np.testing.assert_allclose(run(result), noise()["x"] * 1.5 + 1, 1e-6)
    assert {"layer.py", "offsets.py", "statistics.py"} <= {file.name for file in result.graph.sources}
    assert not list(tmp_path.rglob("__pycache__"))


def test_faults_of_the_code_are_shown_at_their_lines(tmp_path):
    bodies = {
        "import no_such_cv; z = no_such_cv.resize(x)": ("missing-module", "`no_such_cv.resize`"),
        "z = x * caffe.Net('a', 1)": ("untraceable-layer", "`caffe.Net`"),
        "z = x * {}['gain']": ("python-layer-fault", "KeyError: 'gain'"),
        "raise SystemExit(3)": ("python-layer-fault", "SystemExit"),
        "import runpy; z = runpy.run_path(__file__.replace('table', 'broken'))": ("python-layer-fault", "SyntaxError"),
        "import runpy; z = runpy.run_path(__file__.replace('table', 'other'))": (
            "untraceable-layer",
            "Python 2's rules",
        ),
    }
    write(tmp_path, {"broken.py": "print 1\nx = (\n", "other.py": "z = 7 / 2"})
    result = import_table(tmp_path, bodies, python_version=2)
    for index, (body, (code, words)) in enumerate(bodies.items()):
        problem = problem_of(result, f"z{index}")
        assert (problem.code, words in problem.message, problem.place.text.strip()) == (code, True, body), str(problem)


def test_a_syntax_error_is_placed_past_what_python_2_reads(tmp_path):
    write(tmp_path, {"broken.py": "print 1\n\nx = = 2\n"})
    (problem,) = imported(tmp_path, source(2) + python("z", "broken.Layer")).problems
    assert (problem.code, problem.place.line) == ("python-layer-fault", 3)
