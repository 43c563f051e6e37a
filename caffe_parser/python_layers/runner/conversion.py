"""A layer's trace, and the checks that hold it to what the same code does with real arrays."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from caffe_parser.graph import Array, static
from caffe_parser.python_layers.messages import Line, Program, Request
from caffe_parser.python_layers.runner.importer import Importer
from caffe_parser.python_layers.runner.instance import FAULT, Watchdog, Weights
from caffe_parser.python_layers.runner.python import ASK, SAY_WHICH, Evidence, Python
from caffe_parser.python_layers.runner.real_run import RealRun
from caffe_parser.python_layers.runner.samples import at_some_sizes, sample, shape_of
from caffe_parser.python_layers.runner.trace import Trace, traced
from caffe_parser.python_layers.tracing.refusals import PLUGIN, REWRITE, UNTRACEABLE, Refusal, refuse
from caffe_parser.python_layers.tracing.sizes import GIVE_SIZES, PINNED, PINS


class Converter:
    """Converts the Python layers of one net. As in Caffe, they share their modules."""

    def __init__(self, folders: Sequence[Path], version: int | None, watchdog: Watchdog, opened: list[Path]) -> None:
        self.evidence, self.watchdog, self.opened = Evidence(version), watchdog, opened
        self.traced = Importer(folders, Python(self.evidence), is_traced=True)
        self.real = Importer(folders, Python(self.evidence))
        self.as_python_3 = Importer(folders, Python(self.evidence, version=3))
        self.with_dicts_reversed = Importer(folders, Python(self.evidence, reverse=True))
        self._rechecks: dict[int, Callable[[], None]] = {}

    def convert(self, request: Request, ask_for_weights: Weights) -> Program:
        """Raises `Refusal`."""
        layer = _Layer(self, request, ask_for_weights)
        try:
            program, self._rechecks[request.number] = layer.converted()
        except Refusal as refusal:
            if refusal.refused.code in (FAULT, PINNED):  # a wrong guess of the version can cause these
                self.ask_about_division()
            raise
        return program

    def recheck(self, number: int) -> None:
        """Caffe sets up every layer before it runs any. Raises `Refusal` if that changes what this one computes."""
        self._rechecks.pop(number)()

    def ask_about_division(self) -> None:
        """If whole numbers were divided as in Python 2, and nothing has since shown that to be right."""
        if self.evidence.remainder is not None and self.evidence.version != 2:
            message = "whole numbers are divided here, which Python 2 rounds down and Python 3 does not"
            refuse(message, SAY_WHICH, ASK, self.evidence.remainder)


class _Layer:
    """The conversion of one layer."""

    def __init__(self, net: Converter, request: Request, ask_for_weights: Weights) -> None:
        self._net, self._request, self._ask_for_weights = net, request, ask_for_weights
        self._answers: list[Sequence[Array] | None] = []

    def converted(self) -> tuple[Program, Callable[[], None]]:
        """The graph, and what checks the layer again."""
        evidence = self._net.evidence
        evidence.unordered = None
        if any(static(shape_of(x)) is None for x in self._request.inputs.values()):
            trace, real = self._at_any_size()
        else:
            trace, real = self._at_one_size(self._request)
        # Where the files do not say how the code ran, it must not matter.
        if evidence.version is None and evidence.has_mattered:
            with suppress(_Fails):  # then it was not written for Python 3
                if found := self._difference_with(self._net.as_python_3, real):
                    refuse(f"Python 2 and 3 give different results: in 3, {found}", SAY_WHICH, ASK, real.lines)
        if evidence.unordered is not None and evidence.version != 3:
            self._check_order(evidence.unordered, real)
        return trace.program(), real.check_again

    def _weights(self, shapes: list[tuple[int, ...]]) -> Sequence[Array] | None:
        if not self._answers:
            self._answers.append(self._ask_for_weights(shapes))
        return self._answers[0]

    def _real(self, request: Request, importer: Importer) -> RealRun:
        return RealRun(importer, self._net.watchdog, request, self._weights)

    def _at_one_size(self, request: Request) -> tuple[Trace, RealRun]:
        try:
            trace = traced(self._net.traced, self._net.watchdog, request, self._weights)
        except Refusal as refusal:
            if (refused := refusal.refused).code != FAULT:
                raise
            self._real(request, self._net.real).results(sample(request))  # if this fails, the fault is the code's own
            message = refused.message.replace("the layer's code raised", "the code needs real arrays: it raised")
            refuse(message, f"if it calls compiled code on the data, {PLUGIN}", lines=refused.lines)
        self._net.ask_about_division()
        return trace, self._checked(trace, request)

    def _at_any_size(self) -> tuple[Trace, RealRun]:
        try:
            trace = traced(self._net.traced, self._net.watchdog, self._request, self._weights)
            self._net.ask_about_division()
            return trace, self._checked_at_two_sizes(trace)
        except Refusal as refusal:
            if refusal.refused.code not in (FAULT, PINNED, UNTRACEABLE):
                raise
            try:  # numbers for the sizes are a remedy only if the layer then converts
                self._at_one_size(next(at_some_sizes(self._request)))
            except Refusal as other:
                if other.refused.code != FAULT or refusal.refused.code == FAULT:
                    raise
            refuse(PINS, GIVE_SIZES, PINNED, refusal.refused.lines)

    def _checked_at_two_sizes(self, trace: Trace) -> RealRun:
        passed, lines = list[RealRun](), tuple[Line, ...]()
        for request in at_some_sizes(self._request):
            try:
                passed.append(self._checked(trace, request))
            except Refusal as refusal:
                if refusal.refused.code != FAULT:
                    raise
                lines = refusal.refused.lines
            if len(passed) == 2:
                break
        else:
            refuse(PINS, GIVE_SIZES, PINNED, lines)
        return passed[1]

    def _checked(self, trace: Trace, request: Request) -> RealRun:
        real = self._real(request, self._net.real)
        real.check_is_stateless(self._net.opened)
        if found := real.difference_from(trace.results):
            help = f"the code may need float64, which the graph lacks, or ask for an array's exact type: {REWRITE}"
            refuse(f"the traced graph does not give what the code does: {found}", help, lines=real.lines)
        return real

    def _check_order(self, lines: list[Line], real: RealRun) -> None:
        with suppress(_Fails):
            if not self._difference_with(self._net.with_dicts_reversed, real):
                return
        help = "sort the keys, or give --python-version 3 if the order that they were written in is meant"
        refuse("the result depends on the order of a dict or a set, which in Python 2 is arbitrary", help, lines=lines)

    def _difference_with(self, importer: Importer, real: RealRun) -> str | None:
        try:
            return real.difference_from(self._real(real.request, importer).results)
        except Refusal:
            raise _Fails from None


class _Fails(Exception):
    """The code does not run that way."""
