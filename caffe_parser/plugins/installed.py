"""The plugins that installed packages declare as entry points."""

from importlib.metadata import entry_points

GROUP = "caffe_parser.plugins"


def installed_plugins() -> list[str]:
    """Their modules' names."""
    return sorted({entry.value.partition(":")[0].strip() for entry in entry_points(group=GROUP)})
