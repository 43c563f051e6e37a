"""What the plugins registered, as parsers and ops."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from caffe_parser.diagnostics import ConversionError, Diagnostic
from caffe_parser.forks import BUILT_IN
from caffe_parser.frontend import Fork, Parser
from caffe_parser.frontend.prototxt.schema import Schema
from caffe_parser.frontend.steps import PLACEHOLDERS
from caffe_parser.graph import OpDefinition
from caffe_parser.ops import every_op
from caffe_parser.plugins import guards
from caffe_parser.plugins.decorators import Registration
from caffe_parser.plugins.faults import place_of
from caffe_parser.plugins.loading import Plugin
from caffe_parser.plugins.usual_fields import usual_schema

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
    parsers: dict[str, Parser] = {}
    for plugin in plugins:
        own = [each for each in plugin.registrations if each.role == "parser"]
        namesakes = [each for each in plugin.registrations if each.role == "shape rule" and _is_built_in(each.name)]
        if namesakes and not own:
            raise _refusal(namesakes[0], f"defines the op `{namesakes[0].name}`, which is built in", _OWN_NAME)
        parsers |= {each.name: _parser(each, schema, {x.name: ops[x.name] for x in namesakes}) for each in own}
    return parsers, {op.type: op for op in ops.values()}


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


def _is_built_in(op_type: str) -> bool:
    return op_type in every_op() or op_type in ("Const", "Data", *PLACEHOLDERS)


def _definition(each: Registration) -> OpDefinition:
    """Its name may be a built-in op's, now or later. A prefix then tells the two apart."""
    op_type = f"Plugin:{each.name}" if _is_built_in(each.name) else each.name
    return guards.definition(OpDefinition(op_type, each.function, **each.facts))


def _parser(each: Registration, schema: Schema | None, namesakes: dict[str, OpDefinition]) -> Parser:
    """Without --proto, it knows the usual fields, and may read any other."""
    title, replaced = f"plugin {Path(place_of(each.function).file).name}", BUILT_IN.parsers(each.name)
    note = f"converted by the {title}" + (", in place of the built-in parser" if replaced else "")
    parse = guards.parser(each.function, note, namesakes)
    parser = Parser(Fork("plugin", title), each.name, parse, base=schema or usual_schema(), is_open=not schema)
    return replace(parser, **each.facts)


def _refusal(each: Registration, fault: str, help: str) -> ConversionError:
    return ConversionError(Diagnostic("plugin-fault", f"the plugin {fault}", place_of(each.function), help))
