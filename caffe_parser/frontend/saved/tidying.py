"""What Caffe adds to a net when it runs it, and so saves with it: its own Split layers, and the phase."""

from collections import Counter
from collections.abc import Sequence

from caffe_parser.frontend.prototxt import Layer


def without_splits(layers: Sequence[Layer]) -> list[Layer]:
    """Each blob gets its author's name back, in the place of one for each reader, such as `pool1_pool1_0_split_1`."""
    writes = Counter(top for layer in layers for top in layer.top)
    last_write = {top: layer for layer in layers for top in layer.top}
    written: dict[str, Layer] = {}
    originals: dict[str, str] = {}
    kept = []
    for layer in layers:
        # If a later layer writes the blob or a copy, the copies' names still matter.
        if _is_caffes_split(layer) and last_write.get(layer.bottom[0]) in (layer, written.get(layer.bottom[0])):
            copies = [top for top in layer.top if top != layer.bottom[0]]
            if all(writes[top] == 1 for top in copies):
                originals |= dict.fromkeys(copies, originals.get(layer.bottom[0], layer.bottom[0]))
                continue
        layer.bottom = [originals.get(name, name) for name in layer.bottom]
        written |= dict.fromkeys(layer.top, layer)
        kept.append(layer)
    return kept


def drop_phase(layers: Sequence[Layer]) -> str:
    """The phase that the net was saved in. Caffe wrote it into each layer, where it would now overrule TEST."""
    rule_phases = {_value(rule.value, "phase") for layer in layers for rule in layer.block.get("include", ())}
    if rule_phases >= {"TRAIN", "TEST"}:  # a script has put weights into a whole prototxt
        return "TEST"
    phases = Counter(_value(layer.block, "phase") for layer in layers)
    phase = max(phases, key=phases.__getitem__, default="")
    if not phase:  # the older form has none, nor has a net that a script has put together
        return "TRAIN" if "TRAIN" in rule_phases else "TEST"
    for layer in layers:
        if _value(layer.block, "phase") == phase:
            del layer.block["phase"]
        # Every layer met its rules, with whatever stages and level. Only that TEST would not have it still counts.
        rules = {key: layer.block.pop(key) for key in ("include", "exclude") if key in layer.block}
        for key, items in rules.items():
            only = "TRAIN" if key == "include" else "TEST"
            if phase == "TRAIN" and all(_value(item.value, "phase") == only for item in items):
                layer.block[key] = [items[0]._replace(value={"phase": [items[0]._replace(value=only)]})]
    return phase


def _is_caffes_split(layer: Layer) -> bool:
    if layer.type != "Split" or len(layer.bottom) != 1 or not layer.name.endswith("_split"):
        return False
    return all(top in (f"{layer.name}_{index}", layer.bottom[0]) for index, top in enumerate(layer.top))


def _value(block: object, name: str) -> str:
    return str(block[name][-1].value) if isinstance(block, dict) and block.get(name) else ""
