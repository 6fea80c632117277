"""Timings of the running service. `python -m benchmarks --help` lists them; docs/speed.md has the results."""
