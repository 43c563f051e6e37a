"""Writes caffemodels for tests, by hand, so that they share nothing with the reader.

It stays Python 3.6 compatible: scripts/record_case.py imports it under pycaffe.
"""

import numpy as np


def varint(number):
    low, rest = number & 0x7F, number >> 7
    return bytes([low | 0x80]) + varint(rest) if rest else bytes([low])


def scalar(number, value):
    return varint(number << 3) + varint(value)


def chunk(number, payload):
    return varint(number << 3 | 2) + varint(len(payload)) + payload


def shape_field(shape):
    return chunk(7, chunk(1, b"".join(map(varint, shape))))


def legacy_dims(shape):
    return b"".join(scalar(number, size) for number, size in enumerate((1, 1, 1, 1, *shape)[-4:], 1))


def floats(array):
    return chunk(5, np.asarray(array, "<f4").tobytes())


def blob(array):
    return shape_field(np.shape(array)) + floats(array)


def legacy_blob(array):
    return legacy_dims(np.shape(array)) + floats(array)


def layer(name, blobs):
    return chunk(100, chunk(1, name.encode()) + b"".join(chunk(7, each) for each in blobs))


def v1_layer(name, blobs):
    return chunk(2, chunk(4, name.encode()) + b"".join(chunk(6, each) for each in blobs))


def v0_layer(name, blobs):
    return chunk(2, chunk(1, chunk(1, name.encode()) + b"".join(chunk(50, each) for each in blobs)))


def caffemodel(weights, encode=blob, wrap=layer):
    """`weights` maps each layer's name to its arrays."""
    return b"".join(wrap(name, [encode(array) for array in arrays]) for name, arrays in weights.items())
