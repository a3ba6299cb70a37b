"""Benchmarks, one module each: `uv run --group bench python -m tools.bench.NAME`."""
