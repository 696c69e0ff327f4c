"""The benchmarks behind docs/speed.md. `python -m benchmarks.speed --help` says how to run them."""
