"""The notebook API, which `import netmarker` offers."""
