"""The benchmarks behind the speed figures in benchmarks/README.md. `--help` says how to run them."""
