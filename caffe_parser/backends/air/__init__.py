"""AIR: the graph as Ascend's Graph Engine (GE) takes it."""
