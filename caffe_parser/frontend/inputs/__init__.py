"""The shapes of inputs that have none: taken where the files settle them, and else asked for."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass, field

from caffe_parser.diagnostics import Diagnostic, LayerError
from caffe_parser.frontend.inputs.search import MISFITS, USUAL_SIZES, Outcome, OutOfTrials, Search, Shapes
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.steps import StepImporter
from caffe_parser.frontend.training.roles import Roles
from caffe_parser.frontend.training.stated import Stated, stated
from caffe_parser.frontend.wiring import Wiring
from caffe_parser.graph import Ints, show


@dataclass
class _Verdict:
    """What the files say of one input."""

    shape: Ints
    facts: list[str] = field(default_factory=list)  # how each part of the shape is known
    doubts: list[str] = field(default_factory=list)  # and which parts are not


class InputShapes:
    """`shapes` has one for each input that lacked it, so that the whole net can be checked.

    Those in `guessed` are only examples, and `questions` ask for them.
    """

    def __init__(self, wiring: Wiring, roles: Roles, importer_for: Callable[[Shapes], StepImporter]) -> None:
        tops = [top for step in wiring.steps if step.layer in roles.inputs for top in step.tops]
        unshaped = [top for top in tops if top.needed and not wiring.has_shape(top)]
        self._layers = {top.name: top.step.layer for top in unshaped}
        self._stated = {top.name: _stated_of(top.step.layer, top.name) for top in unshaped}
        self.shapes: Shapes = {}
        self.guessed: Shapes = {}
        self.notes: list[str] = []
        self.questions: list[Diagnostic] = []
        if not unshaped:
            return
        self._search = Search(wiring.steps, self._stated, importer_for)
        self.shapes = self._search.best()
        verdicts = {name: self._verdict(name) for name in self.shapes}
        self.shapes = {name: verdict.shape for name, verdict in verdicts.items()}
        self.guessed = {name: verdict.shape for name, verdict in verdicts.items() if verdict.doubts}
        for name, verdict in verdicts.items():
            if verdict.doubts:
                self.questions.append(self._question(name, verdict))
            else:
                facts = "; ".join(verdict.facts)
                self.notes.append(
                    f"`{name}` is taken to be {show(verdict.shape)}: {facts}. --input-shape gives another"
                )
        for layer in dict.fromkeys(layer for layer in self._layers.values() if layer in roles.unknown):
            self.notes.append(
                f"`{layer.name}` is taken for a data layer; what its code does to the data is not applied"
            )

    def with_questions(self, problems: list[Diagnostic]) -> list[Diagnostic]:
        """The questions, and those of an import's problems that their answers could not cure."""
        return [*self.questions, *(problem for problem in problems if not self.explains(problem))]

    def explains(self, problem: Diagnostic) -> bool:
        """Whether the problem may only come from a shape that is an example."""
        return bool(self.guessed) and problem.code in MISFITS and not self._search.is_no_shapes_fault(problem)

    def _verdict(self, name: str) -> _Verdict:
        verdict, said = _Verdict(self.shapes[name]), self._stated[name]
        try:
            misfit = self._search.outcome(self.shapes).misfit
            if misfit and said.channels and said.is_fixed and verdict.shape[1:] == (said.channels, *said.sizes[0]):
                verdict.facts.append("its data layer says so")  # then the misfit is a fault of the net
            elif misfit:
                verdict.doubts.append(f"no shape was found that fits: at `{misfit.place.layer}`, {misfit.message}")
            elif len(verdict.shape) == 2:
                self._judge_vector(name, verdict)
            else:
                self._judge_picture(name, verdict)
        except OutOfTrials:
            verdict.doubts.append("the net is too large to try more shapes, so the example may not fit")
        return verdict

    def _judge_vector(self, name: str, verdict: _Verdict) -> None:
        if len(self.shapes) == 1 and self._pins_channels(name):
            verdict.facts.append(f"its first layers take {verdict.shape[1]} values, as a vector")
        else:
            verdict.doubts.append("the files do not give its shape")

    def _judge_picture(self, name: str, verdict: _Verdict) -> None:
        said, (batch, channels, *size) = self._stated[name], verdict.shape
        if batch > 1:
            verdict.facts.append("the net needs its data layer's batch_size")
        if channels == said.channels:
            verdict.facts.append("its data layer gives the channels")
        elif self._pins_channels(name):
            verdict.facts.append(f"the layers and their weights fit only {channels} channel{'s' * (channels > 1)}")
        else:
            verdict.doubts.append("the files do not give its channels")
        if said.is_fixed and tuple(size) == said.sizes[0]:
            verdict.facts.append(f"`{said.field}` gives the size")
        elif said.sizes:
            verdict.doubts.append(f"`{said.field}` does not settle the size")
        elif len(self.shapes) > 1 or len(size) != 2 or not self._resized(name, *(2 * n for n in size)).needed:
            verdict.doubts.append("the files do not give its size; a name, such as H, leaves a side open")
        elif size[0] != size[1]:
            verdict.doubts.append("the weights fit no square picture, and do not say which side is the longer")
        else:
            self._judge_side(name, verdict)

    def _judge_side(self, name: str, verdict: _Verdict) -> None:
        """Strides round, so an InnerProduct's weights mostly fit a range of sizes.

        No rule picks the trained one: of 199 to 230, AlexNet has 227, and of 25 to 32, nets have both 28 and 32.
        """
        sides = self._search.sides(self.shapes, name)
        side = next((side for side in USUAL_SIZES if side in sides), max(sides, key=lambda side: side & -side))
        if not self._resized(name, side, side).misfit:
            verdict.shape = (*verdict.shape[:2], side, side)
        larger = self._resized(name, side + 1, side + 1)
        # Where one layer counts both the channels and the size, either could make up for the other.
        if len(sides) == 1 and larger.needed and self._with_channels(name, verdict.shape[1] + 1).passed < larger.passed:
            verdict.facts.append(f"the weights of `{larger.misfit and larger.misfit.place.layer}` fit no other square")
        else:
            verdict.doubts.append(f"the weights fit squares with sides from {sides[0]} to {sides[-1]}")

    def _pins_channels(self, name: str) -> bool:
        channels = self.shapes[name][1]
        is_alone = sum(not said.channels for said in self._stated.values()) <= 1  # joined inputs share their channels
        return is_alone and all(self._with_channels(name, other).misfit for other in (channels + 1, 2 * channels))

    def _with_channels(self, name: str, channels: int) -> Outcome:
        batch, _, *size = self.shapes[name]
        return self._search.outcome(self.shapes | {name: (batch, channels, *size)})

    def _resized(self, name: str, *size: int) -> Outcome:
        return self._search.outcome(self.shapes | {name: (*self.shapes[name][:2], *size)})

    def _question(self, name: str, verdict: _Verdict) -> Diagnostic:
        example = shlex.quote(";".join(f"{key}:{','.join(map(str, shape))}" for key, shape in self.guessed.items()))
        help = f"give one, as in --input-shape {example}"
        message = f"the input `{name}` has no shape in the net"
        error = LayerError(message, code="input-shape", help=help, notes=(*verdict.facts, *verdict.doubts))
        return self._layers[name].diagnostic(error)


def _stated_of(layer: Layer, top: str) -> Stated:
    """A data layer's fields speak of its first top. The others share only the batch."""
    said = stated(layer)
    return said if top == layer.top[0] else Stated(said.batch)
