"""The options that settle a matrix file that can be read in more than one way."""

import click

from netmarker.allowed import ALLOWED

# --annotations is taken: it names the table of feature labels for the report.
OPTIONS = [
    click.Option(["--sheet"], metavar="NAME", help="The worksheet of a workbook that holds the matrix."),
    click.Option(["--layer"], metavar="NAME", help="The layer of an h5ad file to read, or raw. Default: X."),
    click.Option(
        ["--samples-in"],
        type=ALLOWED["samples_in"],
        help="Where a table has its samples. Needed only where ids do not tell.",
    ),
    click.Option(
        ["--id-column"], metavar="NAME", help="The column of the matrix that holds the ids of its rows."
    ),
    click.Option(
        ["--sample-prefix"],
        metavar="TEXT",
        help="Only columns whose names start with this are samples, such as 'LFQ intensity'.",
    ),
    click.Option(
        ["--set-aside"],
        metavar="A,B",
        help="Rows or columns of the matrix that describe samples or features, and are not measurements.",
    ),
    click.Option(
        ["--decimal"],
        type=ALLOWED["decimal"],
        help="The decimal mark of the matrix. Needed only where its numbers, such as 1,234, do not tell.",
    ),
]
