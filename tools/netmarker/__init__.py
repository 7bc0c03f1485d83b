"""Biomarkers from how molecular networks are rewired between two groups of samples."""

__version__ = "0.1.0"
