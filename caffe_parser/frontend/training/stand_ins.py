"""A training net whose data is a constant, as in the nets that were published to time Caffe."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from caffe_parser.diagnostics import Diagnostic, LayerError
from caffe_parser.frontend.training.roles import Roles

if TYPE_CHECKING:
    from caffe_parser.frontend.wiring import Wiring


def input_question(wiring: Wiring, roles: Roles) -> Iterator[Diagnostic]:
    """For a graph with no inputs: it would give one result for ever, which is not what was trained."""
    if not roles.losses or not any(roles.learns(step.layer) for step in wiring.steps):
        return
    sources = (step for step in wiring.steps if step.layer.type in ("DummyData", "Python") and not step.layer.bottom)
    for top in (top for step in sources for top in step.tops if top.needed):
        if top.edge and top.edge.desc.shape:  # a layer that failed has none
            example = shlex.quote(f"{top.name}:{','.join(map(str, top.edge.shape))}")
            message = f"this training net has no input, since its data `{top.name}` is a constant"
            help = f"make it one, as in --input-shape {example}"
            yield top.step.layer.diagnostic(LayerError(message, code="input-shape", help=help))
            return
