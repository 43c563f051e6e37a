"""--int8: from a float graph and samples to a graph with 8-bit layers, and a measure of what that loses.

`conversion.py` has the steps in their order.
"""
