"""--python-path: Python layers, converted from their own source.

The modules in this folder run in the converter. `runner/` and `tracing/` run in a process of their own, with the
user's code.
"""
