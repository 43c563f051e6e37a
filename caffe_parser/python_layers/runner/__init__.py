"""The process that runs the user's code: on placeholders to get a graph, and on real arrays to check it."""
