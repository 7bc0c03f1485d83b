"""The commands of the README and the tutorial work as they are printed."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
CACHE = Path(os.environ.get("NETMARKER_CACHE") or Path.home() / ".cache/netmarker")
ENGINE = shutil.which(os.environ.get("CONTAINER_ENGINE") or "docker")
LOOPBACK_ONLY = """unshare -n sh -c 'ip link set lo up && exec "$@"' sh""" * (os.geteuid() == 0)
# The real programs, kept off the network.
OFFLINE = {
    "docker": f'[ "$1" = run ] && shift && set -- run --network none --pull=never "$@"\nexec {ENGINE} "$@"',
    "nextflow": f'NXF_OFFLINE=true exec {LOOPBACK_ONLY} "{CACHE}/nextflow-24.10.0/nextflow" "$@"',
}


def run_page(page, folder, programs):
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    script = "".join(blocks).replace("make test\n", "")  # which has a run of its own
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["bash", "-exc", script], cwd=folder, env=environment, check=True)


def test_readme(tmp_path):
    for name, script in OFFLINE.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    made = ["demo/report.html", "indeed/report.pdf", "jdinac/pair-edges.tsv", "networks/networks.tsv"]
    made = [ROOT / "out" / name for name in (*made, "pipeline/report/study/report.html")]
    for path in made:
        path.unlink(missing_ok=True)
    run_page("README.md", ROOT, tmp_path)
    assert all(path.exists() for path in made)


def test_tutorial(tmp_path):
    run_page("docs/tutorial.md", tmp_path, Path(sys.executable).parent)
    figures = json.loads((tmp_path / "indeed/survival-eval.json").read_text())["test"]
    assert f"concordance {figures['concordance']:.2f}" in (ROOT / "docs/tutorial.md").read_text()
    assert len((tmp_path / "applied/risk.tsv").read_text().splitlines()) == 125
    assert (tmp_path / "jdinac/cv.json").exists()
