"""What the plugins registered, as parsers and ops."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from caffe_parser.diagnostics import ConversionError, Diagnostic
from caffe_parser.forks import BUILT_IN
from caffe_parser.frontend import Fork, Parser
from caffe_parser.frontend.prototxt.schema import LAYER, Schema
from caffe_parser.frontend.steps import PLACEHOLDERS
from caffe_parser.graph import OpDefinition
from caffe_parser.ops import OPS
from caffe_parser.plugins import guards
from caffe_parser.plugins.decorators import Registration
from caffe_parser.plugins.faults import place_of
from caffe_parser.plugins.loading import Plugin

_OWN_NAME = "give your op a name of its own, with @defines; to change a built-in layer, replace its parser"


def assembled(plugins: Sequence[Plugin], schema: Schema | None) -> tuple[dict[str, Parser], dict[str, OpDefinition]]:
    """The parsers by layer type, and the ops. `schema` is that of --proto."""
    chosen = _latest(plugins)
    ops = {each.name: _definition(each) for each in chosen if each.role == "shape rule"}
    for each in chosen:
        if each.role in ("kernel", "mapper") and each.name not in ops:
            raise _refusal(each, f"implements the op `{each.name}`, which no plugin defines", _OWN_NAME)
        if each.role == "kernel":
            ops[each.name].kernel = guards.kernel(each.function, ops[each.name])
        elif each.role == "mapper":
            ops[each.name].mappers[each.facts["since"]] = guards.mapper(each.function)
    return {each.name: _parser(each, schema) for each in chosen if each.role == "parser"}, ops


def _latest(plugins: Sequence[Plugin]) -> list[Registration]:
    """A name that is registered again is replaced, but not by another plugin. The first "plugin" is the process."""
    latest: dict[object, tuple[int, Registration]] = {}
    for index, plugin in enumerate(plugins):
        for each in plugin.registrations:
            key = each.role, each.name, each.facts.get("since")
            owner, rival = latest.get(key, (0, each))
            if owner not in (0, index) and (first := place_of(rival.function)) != place_of(each.function):
                fault = f"gives a {each.role} for `{each.name}`, which {first} has already given"
                raise _refusal(each, fault, "use one of the two plugins, or remove it from one")
            latest[key] = index, each
    return [each for _, each in latest.values()]


def _definition(each: Registration) -> OpDefinition:
    if each.name in OPS or each.name in ("Const", "Data", *PLACEHOLDERS):
        raise _refusal(each, f"defines the op `{each.name}`, which is built in", _OWN_NAME)
    return guards.definition(OpDefinition(each.name, each.function, **each.facts))


def _parser(each: Registration, schema: Schema | None) -> Parser:
    """Without --proto, it knows stock Caffe's fields and those of the parsers that it replaces, and may read any."""
    title, replaced = f"plugin {Path(place_of(each.function).file).name}", BUILT_IN.parsers(each.name)
    note = f"converted by the {title}" + (", in place of the built-in parser" if replaced else "")
    base = schema or LAYER
    for parser in () if schema else reversed(replaced):
        base = base.extended(parser.fields, is_declared=False)
    parser = Parser(Fork("plugin", title), each.name, guards.parser(each.function, note), base=base, is_open=not schema)
    return replace(parser, **each.facts)


def _refusal(each: Registration, fault: str, help: str) -> ConversionError:
    return ConversionError(Diagnostic("plugin-fault", f"the plugin {fault}", place_of(each.function), help))
