"""Ops and formulas that only some forks' layers need.

A stock net does not pay for them: each module is imported by the forks that use it, and its ops are in no graph's
registry, so `op.add` is given the definition itself.
"""

from caffe_parser.graph import Registry

FORK_OPS = Registry()

defines, composes = FORK_OPS.defines, FORK_OPS.composes
