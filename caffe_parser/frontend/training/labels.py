"""Which blobs are labels, and which layers cannot run without them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from caffe_parser.frontend.training.roles import Roles

if TYPE_CHECKING:
    from caffe_parser.frontend.wiring import Step, Version

_LABEL = re.compile(r"(?i)label|ground_?truth|(?<![a-z])gt(?![a-z])")
PICTURE_SIZE = re.compile(r"(?i)im(age)?_?info")  # it helps to make targets, but inference has it too


class Labels:
    """`steps` are the losses that no type names, and what works on labels after the last layer that learns.

    A label is an input that nothing learns from, and that reaches a loss as its target or is called a label.
    One that `has_shape` can be fed, so the known layers that read it stay.
    """

    def __init__(self, steps: Sequence[Step], roles: Roles, has_shape: Callable[[Version], bool]) -> None:
        self._roles = roles
        self._targets: set[Version] = set()
        self._learned_from: set[Version] = set()
        self._before_learning: set[Step] = set()
        self._predicting: set[Step] = set()  # from the layers that learn on, as far as the layers are known
        for step in steps:
            follows = step.layer not in roles.unknown and any(x.step in self._predicting for x in step.bottoms)
            if follows or roles.learns(step.layer):
                self._predicting.add(step)
        for step in reversed(steps):
            self._look_back(step)
        self.steps: set[Step] = set()
        self._after_learning: set[Step] = set()
        labels: dict[Version, bool] = {}  # and whether each can be fed
        for step in steps:
            if not step.layer.bottom:
                labels |= {top: has_shape(top) for top in step.tops if self._is_label(top)}
                continue
            fed = [labels[bottom] for bottom in step.bottoms if bottom in labels]
            if len(fed) == len(step.layer.bottom):
                labels |= dict.fromkeys(step.tops, all(fed))
            needs_labels = not all(fed) or (fed and step.layer in roles.unknown) or step.layer in roles.losses
            if step not in self._before_learning and (needs_labels or any(b.step in self.steps for b in step.bottoms)):
                self.steps.add(step)
            if roles.learns(step.layer) or any(bottom.step in self._after_learning for bottom in step.bottoms):
                self._after_learning.add(step)
        self._labels = labels

    def predictions(self, versions: Iterable[Version]) -> Iterator[Version]:
        """Each version or, if it needs labels, what the net computed for it without them."""
        pending, seen = [(version, True) for version in versions], set()
        while pending:
            version, is_wanted = pending.pop()
            if version.step not in self.steps:
                if is_wanted or (version.step.bottoms and version not in self._labels):
                    yield version
            elif version.step not in seen:
                seen.add(version.step)
                pending += [(bottom, False) for bottom in version.step.bottoms]

    def is_prediction(self, version: Version) -> bool:
        """Whether it comes from what the net has learned, and from no label."""
        return version.step in self._after_learning and version.step not in self.steps

    def _look_back(self, step: Step) -> None:
        layer = step.layer
        if layer in self._roles.losses and not step.view:
            # By custom the prediction comes first, but a distance is the same either way round.
            others = [bottom for bottom in step.bottoms if bottom.step not in self._predicting]
            is_reversed = len(step.bottoms) == 2 and others == step.bottoms[:1] and not others[0].step.bottoms
            self._targets.update(bottom for bottom in others if is_reversed or bottom.name in layer.bottom[1:])
        elif not self._roles.learns(layer) and not self._targets.isdisjoint(step.tops):
            self._targets.update(step.bottoms)
        if step.training_only:
            return
        if self._roles.learns(layer) or step in self._before_learning:
            self._before_learning.update(bottom.step for bottom in step.bottoms)
        if self._roles.learns(layer) or not self._learned_from.isdisjoint(step.tops):
            # By custom an unknown layer works on its first bottom, and takes labels after it.
            self._learned_from.update(step.bottoms[:1] if layer in self._roles.unknown else step.bottoms)

    def _is_label(self, top: Version) -> bool:
        is_named = top.step.layer in self._roles.data and _LABEL.search(top.name)
        is_target = top in self._targets and not PICTURE_SIZE.search(top.name)
        return top not in self._learned_from and bool(is_named or is_target)
