"""Which layer feeds which: in-place writes resolved, the outputs chosen, and what they need picked out."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from caffe_parser.diagnostics import Diagnostic, LayerError, Place, did_you_mean, quoted
from caffe_parser.frontend.catalogue import Catalogue
from caffe_parser.frontend.phases import Phases
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.graph import Edge
from caffe_parser.options import Options

_MOST_SUGGESTIONS = 20


class Memory:
    """The storage that blobs share through Split, Reshape and their like."""

    last_write: Version | None = None  # in place


class Version:
    """A blob's content between two writes."""

    def __init__(self, name: str, step: Step, memory: Memory, readers: int = 0) -> None:
        self.name, self.step, self.memory, self.readers = name, step, memory, readers
        self.seen_write = memory.last_write  # the last write to its memory that it reflects
        self.needed = False
        self.edge: Edge | None = None


class Step:
    """A layer with its blobs. A `view` step instead shows a blob what was written through another name."""

    def __init__(self, layer: Layer, bottoms: list[Version], view: bool = False) -> None:
        self.layer, self.bottoms, self.view = layer, bottoms, view
        self.tops: list[Version] = []
        self.errors: list[LayerError] = []
        self.training_only = False


class Wiring:
    """`steps` are those that `outputs` need, in order, and `blobs` has the last version of each name."""

    def __init__(self, phases: Phases, catalogue: Catalogue, options: Options, problems: list[Diagnostic]) -> None:
        self.blobs: dict[str, Version] = {}
        self._phases, self._catalogue = phases, catalogue
        self._all: list[Step] = []
        self._undefined, self._has_lost_tops = 0, False
        for layer in phases.layers:
            self._connect(layer)
        self._given, self._labels = options.input_shape, None
        if not phases.is_plain:
            from caffe_parser.frontend.training.labels import Labels

            self._labels = Labels(self._all, phases.roles, self.has_shape)
        self._on_labels = self._labels.steps if self._labels else set()
        self.outputs = self._named(options.outputs, problems) if options.outputs else self._caffes_outputs()
        self.steps = self._needed(whole_net=not options.outputs)

    @property
    def all_steps(self) -> Sequence[Step]:
        """Every step in order, with those that no output needs."""
        return self._all

    def has_shape(self, top: Version) -> bool:
        """Whether the user or the net gives the shape of a top of a layer with no bottoms."""
        layer = top.step.layer
        is_stated = layer not in self._phases.resized and self._phases.roles.has_shape(layer, top.step.tops.index(top))
        return is_stated or top.name in self._given

    def notes(self) -> Iterator[str]:
        """What was left out in choosing the outputs."""
        layers = [step for step in self._all if not step.view]
        if losses := [step.layer.name for step in layers if step.training_only]:
            scored = [x.bottoms[0] for x in layers if x.training_only and x.bottoms and "Softmax" in x.layer.type]
            logits = {version.name: None for version in scored if self.outputs.get(version.name) is version}
            softmax = f". So no softmax is applied to {quoted(logits)}" if logits else ""
            yield f"left out, since they only score a result: {quoted(losses)}{softmax}"
        needed = set(self.steps)
        if others := [x.layer.name for x in layers if x in self._on_labels and not (x.training_only or x in needed)]:
            yield f"left out, since they work on labels or compute a loss: {quoted(others)}"
        if missed := [version.name for version in self._judged_too() if not version.needed]:
            outputs = shlex.quote(",".join(dict.fromkeys([*self.outputs, *missed])))
            yield f"the losses also read {quoted(dict.fromkeys(missed))}; to keep all, add --outputs {outputs}"

    def sources(self) -> list[str]:
        """The blobs that can be inputs."""
        return [top.name for step in self._all if not step.layer.bottom for top in step.tops]

    def _connect(self, layer: Layer) -> None:
        step = Step(layer, [])
        for name in layer.bottom:
            if name in self.blobs:
                self.blobs[name].readers += 1
                step.bottoms.append(self._fresh(self.blobs[name]))
            else:
                message = f"no earlier layer writes the bottom `{name}`"
                help = self._advice(name) or "layers run in the file's order, so move the one that writes it up"
                code = "syntax" if self._has_lost_tops else "unknown-blob"  # which is reported once, where it lies
                step.errors.append(LayerError(message, field="bottom", help=help, code=code))
        self._has_lost_tops |= not layer.top and any(fault.code == "syntax" for fault in layer.faults)
        step.training_only = self._catalogue.is_training_only(layer) or any(b.step.training_only for b in step.bottoms)
        shares_memory = step.bottoms and self._catalogue.shares_memory(layer)
        for index, name in enumerate(layer.top):
            earlier = self.blobs.get(name)
            in_place = earlier is not None and layer.bottom[index : index + 1] == [name]
            if earlier and (not in_place or earlier.readers > 1):
                reason = "is written in place after another layer has read it" if in_place else "is already a blob"
                help = "give the top a new name, and use that in later layers; Caffe refuses this too"
                step.errors.append(LayerError(f"the top `{name}` {reason}", field="top", help=help))
            shared = earlier if in_place else step.bottoms[0] if shares_memory else None
            top = Version(name, step, shared.memory if shared else Memory())
            if in_place:
                top.seen_write = top.memory.last_write = top
            step.tops.append(top)
            self.blobs[name] = top
        self._all.append(step)

    def _fresh(self, version: Version) -> Version:
        """The blob as it is now, which an in-place layer on a blob that shares its memory may have changed."""
        write = version.memory.last_write
        if write is None or write is version.seen_write:
            return version
        step = Step(write.step.layer, [write, version], view=True)
        step.training_only = version.step.training_only
        step.tops.append(Version(version.name, step, version.memory, version.readers))
        self._all.append(step)
        self.blobs[version.name] = step.tops[0]
        return step.tops[0]

    def _advice(self, name: str) -> str:
        """The likeliest reason why there is no such blob, if one is seen."""
        if layer := self._phases.removed.get(name):
            advice = self._phases.advice(layer)
            return f"the rules of the layer `{layer.name}`, which writes it, remove that layer: {advice}"
        self._undefined += 1
        near = did_you_mean(name, self.blobs) if self._undefined < _MOST_SUGGESTIONS else ""
        return near and f"{near}Correct the name"

    def _named(self, wanted: Sequence[str], problems: list[Diagnostic]) -> dict[str, Version]:
        """A blob's name stands for its last version, and `blob@layer` for the one that this layer wrote."""
        written = {f"{top.name}@{step.layer.name}": top for step in self._all if not step.view for top in step.tops}
        found = {}
        for name in wanted:
            version = self._fresh(self.blobs[name]) if name in self.blobs else written.get(name)
            if version and not version.step.training_only:
                found[name] = version
                continue
            why = "is a loss or an accuracy, which are left out" if version else "is not a blob of the net"
            blob, _, layer = name.rpartition("@")
            meant = [key for key, top in written.items() if top.name == blob or top.step.layer.name == layer]
            usable = [blob for blob, version in self.blobs.items() if not version.step.training_only]
            help = f"for a blob as one layer wrote it, give {quoted(meant)}" if meant and not version else ""
            help = help or ("" if version else self._advice(name)) or f"the net ends with {quoted(usable[-3:])}"
            problems.append(Diagnostic("unknown-blob", f"--outputs: `{name}` {why}", self._file(), help))
        return found

    def _caffes_outputs(self) -> dict[str, Version]:
        """What nobody reads, and what the losses judge. Failing that, what went into Silence and its like."""
        layers = [step for step in self._all if not step.view]
        unread = [version for version in self.blobs.values() if not version.readers]
        judged = [step.bottoms[0] for step in layers if step.training_only and step.bottoms]
        silenced = [bottom for step in layers if not step.tops for bottom in step.bottoms]
        others = self._judged_too()
        for candidates in (unread + judged + others * self._phases.is_inferred, silenced, others):
            kept = (version for version in candidates if not version.step.training_only)
            computed = self._labels.predictions(kept) if self._labels else kept
            if found := {version.name: version for version in computed if not self._is_data(version)}:
                return {name: self._as_read(found[name]) for name in sorted(found, key=str.encode)}
        return {}

    def _judged_too(self) -> list[Version]:
        """The predictions that a loss reads after its first bottom, such as SSD's confidences and priors."""
        read = (bottom for step in self._all if step.training_only and not step.view for bottom in step.bottoms[1:])
        return [x for x in read if not x.step.training_only and self._labels and self._labels.is_prediction(x)]

    def _is_data(self, version: Version) -> bool:
        layer = version.step.layer
        is_own = not self._phases.is_plain and layer in self._phases.roles.data and version.name not in self._given
        return is_own or self._catalogue.is_data(layer)

    def _as_read(self, version: Version) -> Version:
        """The blob at the net's end, but for what labels have done to it in place."""
        write = version.memory.last_write
        return version if write and write.step in self._on_labels else self._fresh(version)

    def _needed(self, whole_net: bool) -> list[Step]:
        for version in self.outputs.values():
            version.needed = True
        # Callers feed every declared input, so one that only goes into Silence stays. A label does not.
        for step in self._all if whole_net else ():
            if not step.tops and not step.training_only:
                for bottom in step.bottoms:
                    bottom.needed |= bottom.step.layer.type == "Input"
        steps = []
        for step in reversed(self._all):
            forgot_top = whole_net and not step.tops and self._catalogue.first(step.layer)
            if forgot_top or any(top.needed for top in step.tops):
                steps.append(step)
                for bottom in step.bottoms:
                    bottom.needed = True
        return steps[::-1]

    def _file(self) -> Place:
        return Place(self._all[0].layer.place.file if self._all else "")
