"""Placeholders for the arrays of a Python layer, which turn what it does with them into a graph.

With static sizes an array is `Traced`, and with dynamic ones it is `Sized`.
"""
