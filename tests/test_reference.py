import re
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.manual import with_tables

ROOT = Path(__file__).parents[1]


def test_a_generated_file_that_is_out_of_date_fails_the_check(tmp_path):
    for name in ("generators", "galaxy_wrappers", "nextflow", "docs", "conda"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("pyproject.toml", "addresses.toml", "CITATION.cff"):
        shutil.copy(ROOT / name, tmp_path)

    def check():
        return subprocess.run(
            [sys.executable, "-m", "generators", "--check"], cwd=tmp_path, capture_output=True, text=True
        )

    assert (check().returncode, check().stderr) == (0, "")
    macros = tmp_path / "galaxy_wrappers/tools/options.xml"
    macros.write_text(macros.read_text().replace('"1000"', '"999"'))
    assert check().returncode == 1
    assert check().stderr.strip().endswith("`make generate`: galaxy_wrappers/tools/options.xml")


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_a_benchmark_replaces_only_the_tables_that_are_marked_as_its_own():
    page = "<!-- speed 2 -->\n\n| old |\n| 1 |\n\ntext\n\n| kept |\n\n<!-- l1_speed 1 -->\n\n| kept |\n"
    found = with_tables(page, "speed", "| first |\n\nwords\n| second \\| |\n")
    assert found == page.replace("| old |\n| 1 |\n", "| second \\| |\n")
