"""The module that a plugin's classes name as theirs. `dataclasses` looks here for what their annotations name."""

import dataclasses  # noqa: F401
import typing  # noqa: F401
from dataclasses import KW_ONLY, InitVar  # noqa: F401
from typing import ClassVar  # noqa: F401
