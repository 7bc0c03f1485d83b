"""Measurements of speed and calibration. Run one as `python -m benchmarks.NAME`; it prints Markdown."""
