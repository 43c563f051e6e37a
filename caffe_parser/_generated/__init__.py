"""Protobuf bindings, written by scripts/generate_bindings.py and never edited."""
