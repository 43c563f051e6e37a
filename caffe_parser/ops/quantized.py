"""The ops of an int8 model."""

SCALED = "/scaled"  # ends the name of a value whose channels were each multiplied by a factor, to even out their ranges
