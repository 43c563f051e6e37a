"""The compile server. It starts in `serve`, and `servicer` takes each job through its steps."""
