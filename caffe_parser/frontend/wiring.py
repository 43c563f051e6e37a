"""Which layer feeds which: in-place writes resolved, the outputs chosen, and what they need picked out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from caffe_parser._generated.caffe_pb2 import LayerParameter
from caffe_parser.diagnostics import Diagnostic, LayerError, Place, did_you_mean, quoted
from caffe_parser.frontend.prototxt import Layer
from caffe_parser.frontend.registry import is_data, is_known, is_training_only
from caffe_parser.graph import Edge

_MOST_SUGGESTIONS = 20


@dataclass(eq=False)
class Memory:
    """The storage that blobs share through Split, Reshape and their like."""

    last_write: Version | None = None  # in place


@dataclass(eq=False)
class Version:
    """A blob's content between two writes."""

    name: str
    step: Step
    memory: Memory
    seen_write: Version | None = None  # the last write to its memory that it reflects
    readers: int = 0
    needed: bool = False
    value: Edge | None = None


@dataclass(eq=False)
class Step:
    """A layer with its blobs. A `view` step instead shows a blob what was written through another name."""

    layer: Layer
    bottoms: list[Version] = field(default_factory=list)
    tops: list[Version] = field(default_factory=list)
    errors: list[LayerError] = field(default_factory=list)
    view: bool = False
    training_only: bool = False


class Wiring:
    """`steps` are those that `outputs` need, in order, and `blobs` has the last version of each name."""

    def __init__(self, layers: Sequence[Layer], wanted: Sequence[str], problems: list[Diagnostic]) -> None:
        self.blobs: dict[str, Version] = {}
        self._all: list[Step] = []
        self._undefined = 0
        for layer in layers:
            self._connect(layer)
        chosen = self._named(wanted, problems) if wanted else self._caffes_outputs()
        self.outputs = {version.name: self._fresh(version) for version in chosen}
        self.steps = self._needed(whole_net=not wanted)

    def left_out(self) -> list[str]:
        """The losses and accuracies."""
        return [step.layer.name for step in self._all if step.training_only and not step.view]

    def sources(self) -> list[str]:
        """The blobs that can be inputs."""
        return [top.name for step in self._all if not step.layer.param.bottom for top in step.tops]

    def _connect(self, layer: Layer) -> None:
        param, step = layer.param, Step(layer)
        for name in param.bottom:
            if name in self.blobs:
                self.blobs[name].readers += 1
                step.bottoms.append(self._fresh(self.blobs[name]))
            else:
                self._undefined += 1
                near = did_you_mean(name, self.blobs) if self._undefined < _MOST_SUGGESTIONS else ""
                help = (
                    f"{near}Layers run in the file's order. If include rules removed that layer, give --stage or "
                    "--level or, for a data layer, --input-shape"
                )
                message = f"no earlier layer writes the bottom `{name}`"
                step.errors.append(LayerError(message, field="bottom", help=help, code="unknown-blob"))
        step.training_only = is_training_only(param.type) or any(b.step.training_only for b in step.bottoms)
        for index, name in enumerate(param.top):
            earlier = self.blobs.get(name)
            in_place = earlier is not None and param.bottom[index : index + 1] == [name]
            if earlier and (not in_place or earlier.readers > 1):
                reason = "is written in place after another layer has read it" if in_place else "is already a blob"
                help = "give the top a new name, and use that in later layers; Caffe refuses this too"
                step.errors.append(LayerError(f"the top `{name}` {reason}", field="top", help=help))
            shared = earlier if in_place else step.bottoms[0] if step.bottoms and _shares_memory(param) else None
            top = Version(name, step, shared.memory if shared else Memory())
            if in_place:
                top.memory.last_write = top
            top.seen_write = top.memory.last_write
            step.tops.append(top)
            self.blobs[name] = top
        self._all.append(step)

    def _fresh(self, version: Version) -> Version:
        """The blob as it is now, which an in-place layer on a blob that shares its memory may have changed."""
        write = version.memory.last_write
        if write is None or write is version.seen_write:
            return version
        step = Step(write.step.layer, [write, version], view=True, training_only=version.step.training_only)
        step.tops.append(Version(version.name, step, version.memory, write, version.readers))
        self._all.append(step)
        self.blobs[version.name] = step.tops[0]
        return step.tops[0]

    def _named(self, wanted: Sequence[str], problems: list[Diagnostic]) -> list[Version]:
        usable = {name: version for name, version in self.blobs.items() if not version.step.training_only}
        for name in wanted:
            if name not in usable:
                why = "is a loss or an accuracy, which are left out" if name in self.blobs else "is no blob of the net"
                help = f"{did_you_mean(name, usable)}The net ends with {quoted(list(usable)[-3:])}"
                problems.append(Diagnostic("unknown-blob", f"--outputs: `{name}` {why}", self._file(), help))
        return [usable[name] for name in wanted if name in usable]

    def _caffes_outputs(self) -> list[Version]:
        """What nobody reads, and what the losses judge. Failing that, what went into Silence and its like."""
        layers = [step for step in self._all if not step.view]
        unread = [version for version in self.blobs.values() if not version.readers]
        judged = [step.bottoms[0] for step in layers if step.training_only and step.bottoms]
        silenced = [bottom for step in layers if not step.tops for bottom in step.bottoms]
        for candidates in (unread + judged, silenced):
            found = {v.name: v for v in candidates if not (v.step.training_only or is_data(v.step.layer.param))}
            if found:
                return sorted(found.values(), key=lambda version: version.name.encode())
        return []

    def _needed(self, whole_net: bool) -> list[Step]:
        for version in self.outputs.values():
            version.needed = True
        # Callers feed every declared input, so one that only goes into Silence stays. A label does not.
        for step in self._all if whole_net else ():
            if not step.tops and not step.training_only:
                for bottom in step.bottoms:
                    bottom.needed |= bottom.step.layer.param.type == "Input"
        steps = []
        for step in reversed(self._all):
            forgot_top = whole_net and not step.tops and is_known(step.layer.param)
            if forgot_top or any(top.needed for top in step.tops):
                steps.append(step)
                for bottom in step.bottoms:
                    bottom.needed = True
        return steps[::-1]

    def _file(self) -> Place:
        return Place(self._all[0].layer.place.file if self._all else "")


def _shares_memory(param: LayerParameter) -> bool:
    """Whether Caffe's layer gives its tops the bottom's own memory instead of a copy."""
    if param.type == "Permute":
        return list(param.permute_param.order) == list(range(len(param.permute_param.order)))
    if param.type in ("Concat", "Slice"):
        return len(param.bottom) == len(param.top) == 1
    return param.type in ("Split", "Reshape", "Flatten")
