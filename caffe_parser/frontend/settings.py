"""The values of --set LAYER.KEY=VALUE, and which of them a layer has asked for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from caffe_parser.diagnostics import Diagnostic, did_you_mean, quoted
from caffe_parser.frontend.prototxt import Layer


class Settings:
    def __init__(self, given: Mapping[str, str]) -> None:
        self._given = given
        self._asked: dict[str, set[str]] = defaultdict(set)

    def get(self, key: str, *owners: str) -> str | None:
        """The value for the first of `owners` that has one: a layer's name, say, and then its type."""
        for owner in owners:
            self._asked[owner].add(key)
        return next((self._given[f"{o}.{key}"] for o in owners if f"{o}.{key}" in self._given), None)

    def unused(self, layers: Sequence[Layer], unchecked: Sequence[Layer]) -> Iterator[Diagnostic]:
        """A setting that nothing read would otherwise be ignored without a word."""
        owners = {name for layer in layers for name in (layer.name, layer.param.type)} | self._asked.keys()
        excused = {name for layer in unchecked for name in (layer.name, layer.param.type)}
        for setting in self._given:
            owner, _, key = setting.rpartition(".")
            keys = self._asked.get(owner, set())
            if owner not in owners:
                help = f"{did_you_mean(owner, owners)}Give a layer's name, or a type for all its layers"
                yield Diagnostic("bad-setting", f"--set: the net has no layer `{owner}`", help=help)
            elif key not in keys and owner not in excused:
                help = f"it takes {quoted(sorted(keys))}" if keys else "it takes none; edit the prototxt instead"
                yield Diagnostic("bad-setting", f"--set: `{owner}` has no setting `{key}`", help=help)
