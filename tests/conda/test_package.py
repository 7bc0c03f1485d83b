"""The Conda package, built from the sdist, installs into a clean environment and runs the demo."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pandas as pd

from netmarker.cli.main import netmarker

ROOT = Path(__file__).parents[2]


def test_the_package_runs_the_demo(tmp_path, monkeypatch):
    channel, prefix = tmp_path / "channel", tmp_path / "environment"
    subprocess.run([ROOT / "conda/build", channel], check=True)
    channels = ["--override-channels", "--channel", channel, "--channel", "conda-forge"]
    subprocess.run(
        ["micromamba", "create", "--quiet", "--yes", "--prefix", prefix, *channels, "netmarker"], check=True
    )

    line = re.search(r"netmarker (indeed .*?) --out", (ROOT / "Makefile").read_text(), re.DOTALL)[1]
    demo = shlex.split(line.replace("\\\n", ""))
    monkeypatch.chdir(ROOT)
    only_conda = {"PATH": f"{prefix / 'bin'}{os.pathsep}/usr/bin{os.pathsep}/bin", "HOME": str(tmp_path)}
    subprocess.run(["netmarker", *demo, "--out", tmp_path / "conda"], env=only_conda, check=True)
    assert (tmp_path / "conda/report.pdf").stat().st_size > 100_000

    assert not netmarker(
        [*demo, "--no-report", "--quiet", "--out", str(tmp_path / "here")], standalone_mode=False
    )
    theirs, ours = (pd.read_table(tmp_path / name / "ranking.tsv")[:10] for name in ("conda", "here"))
    pd.testing.assert_frame_equal(theirs, ours, rtol=1e-3)
