"""Many conversions from one YAML file. `run` is where a batch starts, and `starter` writes a first file."""
