"""`jvmdiff fuzz` from end to end."""

import os
import pty
import re
import signal
import xml.etree.ElementTree as xml

import pytest
from harness_kit import (
    FLOOR_MOD,
    Family,
    faulty,
    findings,
    finish,
    folder_of,
    refusal,
    reproduces,
    run,
    start,
    summary,
    wait_for,
)


def test_a_default_campaign_finds_nothing_and_shows_its_blind_spots(tmp_path):
    shown = run("fuzz", "--cases", 2000, "--seed", 2, cwd=tmp_path).stdout
    out = tmp_path / "jvmdiff-out"
    counts = summary(out)
    assert (counts["format"], counts["cases"], counts["compared"], counts["findings"]) == (1, 2000, 2000, 0)
    assert counts["inconclusive"] < 20 and counts["permitted"] < 20
    assert [jvm["name"] for jvm in counts["runs"][0]["jvms"]] == ["hotspot", "vm"]
    assert not any(jvm["isolated"] for jvm in counts["runs"][0]["jvms"])
    sampled = sum(counts["opcodes_executed"].values()) - counts["opcodes_executed"]["wide"]
    assert counts["instructions"] == 8 * sampled and counts["instructions_per_second"] > 0
    executed = sum(count > 0 for count in counts["opcodes_executed"].values())
    assert len(counts["opcodes_executed"]) == 202 and executed > 190
    assert f"{executed} of 202 opcodes executed" in shown
    assert sum(rule["rejected"] > 0 for rule in counts["rules"].values()) > 50
    assert sum(rule["accepted"] > 0 for rule in counts["rules"].values()) > 20
    for limit in ("max_stack", "max_locals"):
        assert counts["changes"][f"{limit}-one-less"]["rejected"] and counts["changes"][f"{limit}-one-more"]["accepted"]
    suite = xml.parse(out / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("1", "0", "0")


def test_a_planted_fault_is_reduced_even_after_the_time_has_run_out(tmp_path):
    """The cases are used up before the first suspect is looked at, just as the time may be."""
    subject = faulty(FLOOR_MOD)
    shown = run("fuzz", "--cases", 300, "--seed", 1, "--subject", subject, "--out", tmp_path, status=1).stdout
    (record,) = findings(tmp_path).values()
    folder = folder_of(tmp_path, record)
    assert f"new finding {record['id']}: wrong result of irem" in shown
    assert record["divergence"]["opcode"] == "irem"
    assert record["min"]["instructions"] <= 10 < record["original"]["instructions"]
    assert record["oracle"]["result"] != record["subject"]["result"]
    assert record["seed"] and "17" in record["oracle"]["version"] and "-Xss" in record["oracle"]["command"]
    assert [path.name for path in (folder / "min").iterdir()] == ["T0.class"]
    assert reproduces(folder, subject)


def test_ctrl_c_ends_a_campaign_cleanly_and_keeps_its_findings(tmp_path):
    family, out = Family(tmp_path), tmp_path / "out"
    options = {"env": family.environment, "start_new_session": True}
    campaign = start("fuzz", "--time", 3600, "--jobs", 1, "--subject", faulty(FLOOR_MOD), "--out", out, **options)
    wait_for(lambda: findings(out))
    os.killpg(campaign.pid, signal.SIGINT)
    assert "findings: 1 new" in finish(campaign, 1).stdout
    assert summary(out)["findings"] == 1 and not summary(out)["unfinished_runs"]
    assert family.is_gone()


def test_a_terminal_shows_live_progress_on_one_line(tmp_path):
    terminal, its_end = pty.openpty()
    arguments = ["fuzz", "--time", 3600, "--jobs", 1, "--subject", "hotspot", "--out", tmp_path]
    campaign = start(*arguments, stderr=its_end, env=os.environ | {"TERM": "xterm"})
    os.close(its_end)
    shown = b""
    while not re.search(rb"\r\x1b\[K\d+ cases, \d+ a second, \d+ agree.*, findings: 0, \d+ s left", shown):
        shown += os.read(terminal, 4096)
    campaign.send_signal(signal.SIGTERM)
    finish(campaign, 0)
    os.close(terminal)
    assert b"\n" not in shown


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--subject", "/no/such/java"], "cannot start the JVM '/no/such/java'"),
        (["--subject", "false"], "'false' does not run a trivial class: it exited with status 1"),
        (["--subject", "'unclosed"], "cannot read the JVM command"),
        (["--oracle", "true"], "'true' does not run a trivial class: it exited with status 0"),
        (["--out", "file/out"], "cannot make the folder file/out: Not a directory"),
        (["--corpus", "missing"], "missing"),
        (["--known", "missing.txt"], "missing.txt"),
        (["--time", "soon"], "--time takes a number of seconds"),
        (["--cases", "0"], "--cases takes a whole number"),
        (["--shard", "5/4"], "--shard takes I/N"),
        (["--engine", "honggfuzz"], "there is no engine 'honggfuzz'"),
        (["--without", "wings"], "wings"),
        (["--with", "invokedynamic", "--class-version", 49], "needs a --class-version from 51 to 61, not 49"),
        (["--frobnicate"], "--frobnicate: unknown option"),
        (["stray"], "takes only options"),
    ],
)
def test_what_cannot_be_done_is_refused_in_one_line(tmp_path, arguments, cause):
    (tmp_path / "file").touch()
    assert cause in refusal("fuzz", *arguments, cwd=tmp_path)


@pytest.mark.parametrize(
    "option, name, cause",
    [
        ("--corpus", "nope", "cannot read the corpus nope"),
        ("--corpus", "junk.jar", "cannot read junk.jar: Not a zip archive"),
        ("--known", "junk.jar", "junk.jar:1: a line has to start with a finding's ID"),
    ],
)
def test_a_bad_input_leaves_no_run_behind(tmp_path, option, name, cause):
    (tmp_path / "junk.jar").write_text("junk")
    assert cause in refusal("fuzz", option, name, cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["junk.jar"]


def test_results_that_cannot_be_printed_fail_the_command():
    with open("/dev/full", "w") as full:
        assert "cannot write to standard output" in refusal("conform", "--list", "--only=irem", stdout=full)


def test_every_command_has_help_with_examples():
    assert re.fullmatch(r"jvmdiff \d+\.\d+\.\d+\n", run("--version").stdout)
    commands = re.findall(r"^  (\w+) ", run("--help").stdout.split("\n\n")[2], re.MULTILINE)
    assert {"fuzz", "check", "reduce", "gen", "frames", "conform", "triage", "merge", "doctor"} <= set(commands)
    assert not re.search(r"^  \w+ +[a-z]", run("--help").stdout.split("\n\n")[2], re.MULTILINE)
    for command in commands:
        assert f"  jvmdiff {command}" in run(command, "--help").stdout.split("Examples:\n")[1]
    assert "no command 'fuzzz'" in refusal("fuzzz")
