"""The command line, built from the list of commands. A command's work is imported only when it runs."""
