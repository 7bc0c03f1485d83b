import itertools

import pytest

from netmarker import progress


@pytest.mark.parametrize(("seconds", "left", "hints"), [(0.5, "8 min", 0), (18, "5.0 h", 1)])
def test_a_log_gets_a_few_estimates_and_long_work_a_hint(monkeypatch, capsys, seconds, left, hints):
    clock = itertools.count(0, seconds)
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    with progress.show_progress("[Permutations]", 1000) as advance:
        for _ in range(1000):
            advance(1)
    lines = capsys.readouterr().err.splitlines()
    assert lines[0].startswith("[Permutations]: ")
    assert lines[0].endswith(f"about {left} left.")
    assert len(lines) < 50
    assert sum("--shard" in line for line in lines) == hints
