"""Shards, and `jvmdiff merge`."""

import os
import shlex
import shutil
import signal
import subprocess

from conftest import built
from harness_kit import copy_of_night, findings, refusal, run, summary, wait_for

COUNTS = ("cases", "compared", "verdicts", "rules", "changes")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_four_shards_under_gnu_parallel_add_up_to_one_run_though_one_is_killed_and_retried(tmp_path):
    """The first try of shard 3 would go on for hours, and writes its process's number so that it can be killed."""
    fuzz = [str(built("bin/jvmdiff")), "fuzz", "--seed", "2", "--jobs", "1"]
    shard = tmp_path / "shard.sh"
    shard.write_text(
        'cases=50; if [ "$1" = 3 ] && [ ! -e doomed ]; then echo $$ >doomed; cases=999999999; fi\n'
        f'exec {shlex.join(fuzz)} --cases $cases --shard "$1/4" --out "shard-$1"\n'
    )
    command = ["parallel", "--will-cite", "--sshlogin", "2/:", "--retries", "2", "exec sh shard.sh {}", ":::", *"1234"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"PARALLEL_HOME": str(tmp_path)}) as parallel:
        wait_for(lambda: any(tmp_path.glob("shard-3/runs/*.json")))
        os.kill(int((tmp_path / "doomed").read_text()), signal.SIGKILL)
    assert parallel.returncode == 0 and len(list(tmp_path.glob("shard-3/runs/*.json"))) == 2
    shown = run("merge", *tmp_path.glob("shard-?"), "--out", tmp_path / "merged").stdout
    assert "4 runs (0 unfinished) compared 200 cases" in shown
    run(*fuzz[1:], "--cases", 200, "--out", tmp_path / "whole")
    assert [summary(tmp_path / "merged")[key] for key in COUNTS] == [summary(tmp_path / "whole")[key] for key in COUNTS]


def test_merging_in_any_order_and_any_number_of_times_gives_the_same_folder(tmp_path_factory, tmp_path):
    one, other = (copy_of_night(tmp_path_factory, tmp_path / name) for name in ("one", "other"))
    shutil.rmtree(one / "findings/86a36a05eecb")
    record = other / "findings/7b217e80aaa8/finding.json"
    record.write_text(
        record.read_text().replace('"symptoms": [', '"symptoms": ["a hang",').replace('"bytes": ', '"bytes": 1')
    )
    for folder in (one, other):
        (folder / "corpus").mkdir()
        (folder / "corpus" / folder.name).write_text(folder.name)
        run("triage", folder, "mark", "bf25", f"seen in {folder.name}")
    run("triage", one, "mark", "7b21", "also")
    run("merge", one, other, "--out", tmp_path / "first", status=1)
    for folder in (other, one, other, tmp_path / "first"):
        run("merge", folder, "--out", tmp_path / "second", status=1)
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    merged = tmp_path / "first"
    assert summary(merged)["compared"] == summary(one)["compared"] and summary(merged)["findings"] == 3
    assert findings(merged)["wrong result of irem"]["min"] == findings(one)["wrong result of irem"]["min"]
    assert "a hang" in findings(merged)["wrong result of irem"]["symptoms"]
    assert sorted(path.name for path in (merged / "corpus").iterdir()) == ["one", "other"]


def test_a_missing_shard_fails_the_merge_but_not_the_findings_of_the_rest(tmp_path_factory, tmp_path):
    night = copy_of_night(tmp_path_factory, tmp_path / "night")
    assert "cannot read" in refusal("merge", tmp_path / "lost", night, "--out", tmp_path / "merged")
    assert summary(tmp_path / "merged")["findings"] == 3


def test_nothing_is_written_if_there_is_nothing_to_merge(tmp_path):
    assert "cannot read nope" in refusal("merge", "nope", "--out", "merged", cwd=tmp_path)
    assert not any(tmp_path.iterdir())
