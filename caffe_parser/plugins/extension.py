"""The built-in parsers and ops, with the user's own beside them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from caffe_parser.forks import BUILT_IN
from caffe_parser.frontend import Catalogue, Imported, Parser, import_net
from caffe_parser.frontend.prototxt import Prototxt
from caffe_parser.frontend.prototxt.schema import Schema
from caffe_parser.ops import new_registry
from caffe_parser.options import Options
from caffe_parser.plugins.decorators import REGISTERED
from caffe_parser.plugins.installed import installed_plugins

IDLE_PROTO = "--proto was not needed: only plugins and custom ops read it"


class Extension:
    """What --plugin, --python-path, --proto and --custom-op add. The modules for each are imported only on use."""

    def __init__(self, options: Options) -> None:
        self._options, self.ops, self.files = options, new_registry(), list[Path]()
        own: dict[str, Parser] = {}
        self.schema: Schema | None = None  # that of --proto
        if options.proto:
            from caffe_parser.plugins.proto_file import layer_schema

            self.schema = layer_schema(options.proto)
        if (installed := installed_plugins()) or options.plugin or REGISTERED:
            from caffe_parser.plugins.assembly import assembled
            from caffe_parser.plugins.loading import run_plugins

            plugins = run_plugins(installed, options.plugin)
            own, ops = assembled(plugins, self.schema)
            self.ops.update(ops)
            self.files = [file for plugin in plugins for file in plugin.files]
        if options.custom_op:
            from caffe_parser.plugins.custom_op import custom_parser

            own |= {name: custom_parser(name, self.schema) for name in options.custom_op}
        self.catalogue = replace(BUILT_IN, own=own)

    def import_net(self, net: Path, weights: Path | None, **how: bool) -> Imported:
        """`how` has the switches of the frontend's `import_net`."""

        def import_with(options: Options, catalogue: Catalogue) -> Imported:
            if options.set:
                from caffe_parser.python_layers.left_out import without_answers

                options = without_answers(options)
            return import_net(net, weights, options, catalogue, self.ops, schema=self.schema, **how)

        if self._options.python_path:
            from caffe_parser.python_layers.sources import import_with_sources

            imported, files = import_with_sources(self._options, self.catalogue, import_with)
        else:
            imported, files = import_with(self._options, self.catalogue), []
            if any(layer.type == "Python" for layer in imported.prototxt.layers):
                from caffe_parser.python_layers.left_out import check_left_out

                check_left_out(imported, self.catalogue, self._options, lambda _: None)
        imported.graph.options = self._options
        imported.graph.plugin_files = [*self.files, *files]
        imported.graph.sources += imported.graph.plugin_files
        imported.graph.notes += self._idle_options({layer.layer.kind for layer in imported.layers}, imported.prototxt)
        if self._options.custom_op:
            from caffe_parser.plugins.custom_op import check_assumed_shapes

            check_assumed_shapes(imported)
        return imported

    def _idle_options(self, kinds: set[str], prototxt: Prototxt) -> Iterator[str]:
        yield from (f"--custom-op {name} matches no layer" for name in self._options.custom_op if name not in kinds)
        if self._options.proto and kinds.isdisjoint(self.catalogue.own) and not prototxt.saved_in:
            yield IDLE_PROTO
        if self._options.python_path and not any(kind.startswith("Python:") for kind in kinds):
            yield "--python-path was not needed: the outputs need no Python layer"
        if self._options.python_version and not self._options.python_path:
            yield "--python-version was not needed: only --python-path reads it"
