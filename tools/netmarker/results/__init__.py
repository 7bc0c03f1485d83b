"""The result files: their columns, reading and writing."""
