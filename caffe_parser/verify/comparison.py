"""Running the reference beside a candidate, and comparing every value that the two share."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from caffe_parser.diagnostics import quoted
from caffe_parser.graph import Array, ComputeGraph, Node, Value
from caffe_parser.verify.candidate import FOLDABLE, PASSING_ON, Candidate, possible_names
from caffe_parser.verify.difference import Difference, of_rows, of_values
from caffe_parser.verify.evidence import EMPTY, data_operands, is_idle, unexamined, weakness
from caffe_parser.verify.probes import probes
from caffe_parser.verify.reference import array_of, evaluate, nodes_between, stepping
from caffe_parser.verify.sensitive_ops import JUMPING, SORTING, STEEP, is_discrete, picked

_TIED_SHARE = {"rows": 0.02, "values": 0.01}  # that may differ after near-ties which cannot be seen
_SIGMOID_SCALE = 0.01  # runtimes approximate a sigmoid to an absolute error, however small it is


@dataclass(frozen=True)
class Mismatch:
    name: str
    difference: Difference
    nodes: list[Node]  # where the fault may lie, the likeliest first

    @classmethod
    def at(
        cls, value: Value, name: str, difference: Difference, graph: ComputeGraph, agreed: Collection[Value]
    ) -> Mismatch:
        """A convolution is blamed before the BatchNorm that was folded into it."""
        nodes, head = nodes_between(graph, agreed, [value]), value.producer
        while head.type in FOLDABLE and head.operands[0].producer in nodes:
            head = head.operands[0].producer
        return cls(name, difference, [head, *nodes])


@dataclass
class Comparison:
    subject: str
    tolerance: float
    outputs: dict[str, Difference] = field(default_factory=dict)
    compared: int = 0
    mismatch: Mismatch | None = None  # the first
    unexamined: dict[str, tuple[str, list[Node]]] = field(default_factory=dict)  # by output: its weakness, and those
    is_finite: bool = True  # the reference, up to the first difference
    notes: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return "failed" if self.mismatch else "inconclusive" if self.unexamined else "passed"


def compare(graph: ComputeGraph, inputs: Mapping[str, Array], candidate: Candidate) -> Comparison:
    return _Walk(graph, inputs, candidate).run()


class _Walk:
    def __init__(self, graph: ComputeGraph, inputs: Mapping[str, Array], candidate: Candidate) -> None:
        self.graph, self.candidate = graph, candidate
        self.result = Comparison(candidate.subject, candidate.tolerance)
        self.arrays = {graph.inputs[name]: array for name, array in inputs.items()}  # the reference's
        self.agreed = dict(self.arrays)  # the candidate's, where they are right
        self.agreed_names: dict[str, Value] = {}
        self.disagreed: list[tuple[Value, str, Difference]] = []
        self.weaknesses: dict[Value, str] = {}
        self.magnifiers: dict[str, None] = {}

    def run(self) -> Comparison:
        outputs = self.graph.outputs.values()
        for value in outputs:
            if not value.producer.inputs:
                self._examine(value)
        for node in stepping(nodes_between(self.graph, self.arrays, outputs), self.arrays):
            for value in node.outputs.values():
                self._examine(value)
        self.result.outputs = {name: self.result.outputs[name] for name in self.graph.outputs}
        self.result.mismatch = self._first_mismatch()
        if not self.result.mismatch:
            self._weigh_evidence()
        return self.result

    def _examine(self, value: Value) -> None:
        candidate, array = self.candidate, array_of(value, self.arrays)
        self.weaknesses[value] = weakness(value, array, candidate.tolerance, self.weaknesses)
        if not self.disagreed and not np.isfinite(array).all():
            self.result.is_finite = False
        outputs = [name for name, output in self.graph.outputs.items() if output is value]
        for name in outputs:
            if name in candidate.outputs:
                self.result.outputs[name] = self._judge(value, candidate.outputs[name])
            else:
                self.result.outputs[name] = Difference.of_misfit("there is no output of that name")
                self.disagreed.append((value, name, self.result.outputs[name]))
        for name in () if outputs else possible_names(value, candidate.has_our_names):
            if name in candidate.arrays and value not in self.agreed:
                self._judge(value, name)

    def _judge(self, value: Value, name: str) -> Difference:
        expected, actual = array_of(value, self.arrays), self.candidate.arrays[name]
        if not self.candidate.has_our_names and expected.squeeze().shape == actual.squeeze().shape:
            actual = actual.reshape(expected.shape)
        node = value.producer
        difference = self._difference(value, expected, actual, [node])
        agrees, adopt = not difference.wrong, node.type in SORTING or node.type == "Sigmoid"
        if not agrees:
            difference, agrees = self._second_look(value, actual) or (difference, False)
            adopt = True
        if not agrees:
            self.disagreed.append((value, name, difference))
            return difference
        self.agreed[value] = actual
        self.agreed_names[name] = value
        self.result.compared += 1
        if adopt:  # what follows depends on the order of the rows, or on which way a tie went
            self.arrays[value] = actual
        self._probe(value, name)
        return difference

    def _probe(self, value: Value, name: str) -> None:
        """Give both sides the same made-up inputs to the layer, where the candidate has names for them."""
        node, arrays = value.producer, self.candidate.arrays
        layer, operands = node.place.layer, {x: self.arrays[x] for x in node.operands if x in self.arrays}
        for probe in probes(node, operands):
            feeds = {x: array.reshape(arrays[x].shape) for y, array in probe.items() if (x := self._name_of(y))}
            actual = self.candidate.rerun(feeds, name) if len(feeds) == len(probe) else None
            if actual is None:
                if self.weaknesses[value] == EMPTY:
                    self.result.notes.append(f"layer `{layer}` found nothing, so its own settings went untried")
                return
            expected = evaluate(self.graph, [value], operands | probe)[value]
            difference = self._difference(value, expected, np.array(actual, ndmin=expected.ndim), [node])
            if difference.misfit or difference.wrong > _TIED_SHARE["rows"] * difference.count:
                self.result.notes.append(f"layer `{layer}` differs when it is given seeded predictions")
                del self.agreed[value], self.agreed_names[name]
                self.disagreed.append((value, name, difference))
                return

    def _name_of(self, value: Value) -> str | None:
        """The candidate's name for these values, in whatever shape."""
        while value not in self.agreed and value.producer.type in PASSING_ON:
            value = value.producer.operands[0]
        return next((name for name, other in self.agreed_names.items() if other is value), None)

    def _second_look(self, value: Value, actual: Array) -> tuple[Difference, bool] | None:
        """Compute `value` again from the candidate's own earlier values, where rounding there could explain it."""
        nodes = nodes_between(self.graph, self.agreed, [value])
        sensitive = [node for node in nodes if node.type in JUMPING or node.type in STEEP]
        doubted = {x.producer for x, name, _ in self.disagreed if name not in self.agreed_names and not is_discrete(x)}
        if not sensitive or not doubted.isdisjoint(nodes[:-1]):  # an earlier difference explains this one
            return None
        expected = evaluate(self.graph, [value], self.agreed)[value]
        difference = self._difference(value, expected, actual, nodes)
        if not difference.wrong or (not difference.misfit and self._picks_equals(value, expected, actual)):
            self.magnifiers[sensitive[-1].place.layer] = None
            return difference, True
        # NMS has ties of its own. Other ops can meet one only if their inputs are not to be seen.
        may_tie = any(
            node.type in SORTING or (node.type in JUMPING and not all(map(self._is_seen, data_operands(node))))
            for node in sensitive
        )
        if not may_tie or difference.wrong > _TIED_SHARE[difference.unit] * difference.count:
            return difference, False
        self.result.notes.append(
            f"{difference.wrong:,} of {difference.count:,} {difference.unit} of `{value.name}` differ, "
            "which is few enough to be near-ties"
        )
        return difference, True

    def _picks_equals(self, value: Value, expected: Array, actual: Array) -> bool:
        """Whether the indices differ only between values that float16 cannot tell apart."""
        node = value.producer
        if not (self.candidate.is_half and is_discrete(value) and node.type in ("ArgMax", "MaxPoolWithMask")):
            return False
        (x,) = evaluate(self.graph, node.operands, self.agreed).values()
        return np.array_equal(picked(node, x, expected), picked(node, x, actual), equal_nan=True)

    def _is_seen(self, value: Value) -> bool:
        return (self.candidate.has_our_names or value in self.agreed) and not self.candidate.is_half

    def _difference(self, value: Value, expected: Array, actual: Array, nodes: list[Node]) -> Difference:
        tolerance = self.candidate.tolerance
        if None in value.shape and any(node.type in SORTING for node in nodes):
            return of_rows(expected, actual, value.shape.index(None), tolerance)
        least_scale = _SIGMOID_SCALE if value.producer.type == "Sigmoid" else 0.0
        return of_values(expected, actual, 0.0 if is_discrete(value) else tolerance, least_scale)

    def _first_mismatch(self) -> Mismatch | None:
        faults = self.disagreed if self.candidate.has_our_names else self._unexplained()
        if not faults:
            return None
        # Of a blob's versions, the nearest is the one that the name stands for.
        versions = [fault for fault in faults if fault[1] == faults[0][1]]
        value, name, difference = min(versions, key=lambda fault: -(fault[2].cosine or 0))
        return Mismatch.at(value, name, difference, self.graph, self.agreed)

    def _unexplained(self) -> list[tuple[Value, str, Difference]]:
        """Another's name may stand for another version of the blob, or for something else if what follows agrees."""
        vouched = {value for value in self.agreed if not self.weaknesses.get(value)}
        for node in reversed(self.graph.nodes):
            if not vouched.isdisjoint(node.outputs.values()):
                vouched.update(data_operands(node))
        faults, unlike = [], {}
        for value, name, difference in self.disagreed:
            if value in self.graph.outputs.values():
                faults.append((value, name, difference))
            elif name not in self.agreed_names and value not in self.agreed:
                if value in vouched:
                    unlike[name] = value
                else:
                    faults.append((value, name, difference))
        if unlike:
            self.result.notes.append(f"{quoted(unlike)}: not the net's values of that name, but what follows agrees")
        return faults

    def _weigh_evidence(self) -> None:
        for name, value in self.graph.outputs.items():
            if (why := self.weaknesses[value]) and data_operands(value.producer):
                if nodes := unexamined(value, self.weaknesses, self.agreed):
                    self.result.unexamined[name] = why, nodes
                else:
                    self.result.notes.append(
                        f"`{name}` is {why} for this input, so the values that feed it were compared"
                    )
        idle = [node.place.layer for node in self.graph.nodes if is_idle(node, self.weaknesses)]
        if idle and not self.result.unexamined:
            self.result.notes.append(f"this input gave no signal to {quoted(idle)}, whose weights went untried")
        if self.magnifiers:
            self.result.notes.append(
                f"rounding makes a large difference in {quoted(self.magnifiers)}, "
                f"so the reference went on from the values in {self.candidate.subject}"
            )
