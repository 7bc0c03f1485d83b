"""Copy a benchmark's tables into the manual.

Usage: python -m benchmarks.manual NAME OUTPUT_FILE

A table in docs/measurements is replaced if the line before it is a comment such as ``<!-- reading 2 -->``,
which stands for the second table that the benchmark ``reading`` prints.
"""

import re
import sys
from pathlib import Path

PAGES = Path(__file__).parents[1] / "docs/measurements"
TABLE = r"(?:^\|.*\n)+"


def with_tables(page: str, name: str, output: str) -> str:
    tables = re.findall(TABLE, output, re.MULTILINE)
    marked = rf"(<!-- {re.escape(name)} (\d+) -->\n\n){TABLE}"
    return re.sub(marked, lambda found: found[1] + tables[int(found[2]) - 1], page, flags=re.MULTILINE)


if __name__ == "__main__":
    for path in PAGES.glob("*.md"):
        path.write_text(with_tables(path.read_text(), sys.argv[1], Path(sys.argv[2]).read_text()))
