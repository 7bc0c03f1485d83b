"""A module or folder for each executable: its ``run``, its typed result, and its section of the report."""
