"""The process's own life: it answers requests from standard input, and ends when that is closed."""

import os
import pickle
import signal
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

from caffe_parser.diagnostics import ConversionError, LayerError
from caffe_parser.own_code import is_in_library
from caffe_parser.python_layers.messages import Reads, Recheck, Refused, WantsWeights
from caffe_parser.python_layers.runner.conversion import Converter
from caffe_parser.python_layers.runner.instance import Watchdog
from caffe_parser.python_layers.tracing.refusals import REWRITE, UNTRACEABLE, USER_FILES, Refusal, refuse, user_line


class _Channel:
    """The pipes to the converter. They move out of the way of code that prints or reads."""

    def __init__(self) -> None:
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self.log = os.fdopen(os.dup(2), "wb")  # the converter reads it if this process ends
        for descriptor in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        if hasattr(os, "register_at_fork"):  # or the converter would wait for the code's own processes
            os.register_at_fork(after_in_child=lambda: os.dup2(1, self._replies.fileno()))

    def send(self, message: Any) -> None:
        self._replies.write(pickle.dumps(message))
        self._replies.flush()

    def receive(self) -> Any:
        return pickle.load(self._requests)

    def weights(self, shapes: list[tuple[int, ...]]) -> Any:
        self.send(WantsWeights(shapes))
        return self.receive()


def serve() -> None:
    """Be the process."""
    channel = _Channel()
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    _limit_memory()
    with suppress(EOFError, BrokenPipeError):
        start, opened = channel.receive(), list[Path]()
        converter = Converter(start.folders, start.version, Watchdog(channel.log), opened)
        _watch_files(channel, opened, converter)
        while True:
            channel.send(_answer(converter, channel.receive(), channel))
    if hasattr(os, "killpg"):  # the converter is gone, and cannot end what the code has started
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def _answer(converter: Converter, request: Any, channel: _Channel) -> Any:
    try:
        if isinstance(request, Recheck):
            return converter.recheck(request.number)
        return converter.convert(request, channel.weights)
    except Refusal as refusal:
        return refusal.refused
    except ConversionError as error:
        return Refused(error.diagnostics[0].code, error.diagnostics[0].message, error.diagnostics[0].help)
    except LayerError as error:
        return Refused(error.code, str(error), error.help)
    except MemoryError:
        return Refused("too-large", "there is not enough memory to trace this layer", "use a smaller input")
    except (EOFError, BrokenPipeError):
        raise
    except Exception as error:
        return Refused(UNTRACEABLE, f"the layer could not be traced: {type(error).__name__}: {error}", REWRITE)


def _limit_memory() -> None:
    """To half of the machine's, so that a loop that fills a list fails before anything else does."""
    with suppress(ImportError, AttributeError, ValueError, OSError):
        import resource

        half = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
        resource.setrlimit(resource.RLIMIT_DATA, (half, half))


def _watch_files(channel: _Channel, opened: list[Path], converter: Converter) -> None:
    """Report each file that the code reads, and refuse a module of the user's that it runs past our importer."""
    reported: set[Path] = set()

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike) and not arguments[2] & os.O_WRONLY:
            path = Path(arguments[0]).absolute()
            if _is_users(path) and (user_line() or str(path) in USER_FILES):
                opened.append(path)
                if path not in reported:
                    reported.add(path)
                    channel.send(Reads(path))
        elif event == "exec" and converter.evidence.version != 3:
            file = getattr(arguments[0], "co_filename", "")
            if (
                file not in USER_FILES
                and converter.traced.is_on_path(path := Path(file).absolute())
                and _is_users(path)
            ):
                help = "load it with `import`, or give --python-version 3 if it is written for that"
                refuse(f"the code runs {file} in a way that would not follow Python 2's rules", help)

    is_in_library(Path())  # its first call opens files, which would call it again from the hook
    sys.addaudithook(hook)


def _is_users(path: Path) -> bool:
    """A file of the system's, such as /proc/cpuinfo, has no size."""
    with suppress(OSError, ValueError):
        return not is_in_library(path) and path.is_file() and (path.stat().st_size > 0 or path.suffix == ".py")
    return False
