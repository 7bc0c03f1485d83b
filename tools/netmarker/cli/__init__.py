"""One short module per executable. Each imports its work only when it runs, so --help is quick."""
