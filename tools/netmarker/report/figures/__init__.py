"""The figures, each with its title and caption."""
