"""Users' own layers: --plugin, --proto and --custom-op. Each holds for one conversion and no other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from caffe_parser.frontend import Imported, import_net
from caffe_parser.frontend.fork import Fork
from caffe_parser.frontend.registry import PARSERS, type_of
from caffe_parser.graph.definition import DEFINITIONS
from caffe_parser.graph.registry import Additions, OwnOp
from caffe_parser.options import Options
from caffe_parser.plugins.installed import installed_plugins


def load_plugins(named: Sequence[Path | str], fork: Fork | None = None) -> Additions:
    """What the installed plugins and the `named` ones register, read afresh."""
    additions = Additions()
    if (installed := installed_plugins()) or named:
        from caffe_parser.plugins.guards import guard
        from caffe_parser.plugins.loading import run_plugins

        run_plugins(installed, named, additions)
        guard(additions, fork)
    return additions


def import_with_plugins(net: Path, weights: Path | None, options: Options, *, need_weights: bool = True) -> Imported:
    """`import_net`, with the user's own layers."""
    fork = Fork.of(options.proto) if options.proto else None
    additions = load_plugins(options.plugin, fork)
    if options.custom_op:
        from caffe_parser.plugins.custom_op import custom_parser

        additions.to(PARSERS).update({name: custom_parser(name, fork) for name in options.custom_op})
    with additions.in_force():
        imported = import_net(net, weights, options, need_weights=need_weights)
    for node in imported.graph.nodes:
        if node.type in additions.to(DEFINITIONS):
            node.type = OwnOp.of(node.type, additions)
    _explain(imported, options, additions)
    return imported


def _explain(imported: Imported, options: Options, additions: Additions) -> None:
    """Say which options did nothing, and which faults may come of a shape that was only assumed."""
    types, notes = {type_of(layer.layer.param) for layer in imported.layers}, imported.graph.notes
    notes += [f"--custom-op {name} matches no layer" for name in options.custom_op if name not in types]
    if options.proto and types.isdisjoint(additions.to(PARSERS)):
        notes.append("--proto was not needed: only plugins and custom ops read it")
    if options.custom_op:
        from caffe_parser.plugins.custom_op import ASSUMED

        assumptions = [note for note in notes if ASSUMED in note][:3]
        imported.problems[:] = [
            replace(problem, notes=(*problem.notes, *assumptions)) if problem.code.endswith("-mismatch") else problem
            for problem in imported.problems
        ]
