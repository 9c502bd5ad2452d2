"""From a campaign's findings to a report that is ready to file."""

import json
import re
import subprocess
import xml.etree.ElementTree as xml

import pytest
from conftest import JDK, ROOT
from harness_kit import (
    FLOOR_MOD,
    THREE_FAULTS,
    copy_of_night,
    fault_agent,
    faulty,
    findings,
    folder_of,
    hunt,
    refusal,
    reproduces,
    run,
    start,
    summary,
)

# IDs are the same on every machine and in every release, as users commit them.
IREM, FCMPL, MAX_STACK = "7b217e80aaa8", "86a36a05eecb", "bf2563bbcd3e"
OTHER_FAULTS = {
    "d2i=d2l+l2i": "wrong result of d2i",
    "lushr=lshr": "wrong result of lushr",
    "ineg=Math.negateExact.I.I": "wrong result of ineg",
    "caload=caload+i2s": "wrong result of caload",
    "handler_order": "wrong result of handler search",
}


@pytest.fixture
def night(tmp_path_factory, tmp_path):
    return copy_of_night(tmp_path_factory, tmp_path / "night")


def test_faults_planted_together_come_out_as_one_small_finding_each(night):
    records = findings(night)
    assert {signature: record["id"] for signature, record in records.items()} == dict(
        zip(THREE_FAULTS.values(), (IREM, FCMPL, MAX_STACK))
    )
    for fault, signature in THREE_FAULTS.items():
        assert records[signature]["min"]["instructions"] <= 10
        assert reproduces(folder_of(night, records[signature]), faulty(fault))
    assert sum(summary(night)["occurrences"].values()) == summary(night)["verdicts"]["differ"] > 3


def test_every_other_listed_fault_is_found_and_named(tmp_path):
    assert {*THREE_FAULTS, *OTHER_FAULTS} == set((ROOT / "ci/faulty-jvm/faults.txt").read_text().split())
    hunt(tmp_path, OTHER_FAULTS)
    assert set(findings(tmp_path)) == set(OTHER_FAULTS.values())
    assert max(record["min"]["instructions"] for record in findings(tmp_path).values()) <= 10


def test_a_wrong_swap_is_one_finding_in_the_interpreter_and_one_in_the_verifier(tmp_path):
    run("fuzz", "--cases", 500, "--seed", 1, "--subject", faulty("swap=nop+nop"), "--out", tmp_path, status=1)
    assert "wrong result of swap" in findings(tmp_path)
    assert set(findings(tmp_path)) <= {"wrong result of swap", "wrong check of swap"}


def test_a_refusal_is_put_down_to_the_shuffle_whatever_its_message(tmp_path):
    uses = {"Field": "getfield Field T.f:I", "Call": 'invokevirtual Method T.m:"()I"'}
    for name, use in uses.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "U.jasm").write_text("public super class U extends T version 49:0 {}")
        (tmp_path / name / "T.jasm").write_text(
            'public super class T version 49:0 { public static Method run:"(LU;)I" stack 2 locals 1 {'
            f'ldc ""; aload_0; swap; pop; {use}; ireturn; }} }}'
        )
    run("check", *uses, "--subject", faulty("swap=nop+nop"), "--out", "out", cwd=tmp_path, status=1)
    assert list(findings(tmp_path / "out")) == ["wrong check of swap"]


def test_findings_are_listed_and_shown_by_any_start_of_their_id(night):
    assert re.search(rf"^{IREM}  new    differ +\d+ +\d+  wrong result of irem$", run("triage", night).stdout, re.M)
    shown = run("triage", night, "SHOW", IREM[:3].upper()).stdout
    assert "- Instruction: `irem`" in shown and "`6.5.irem`" in shown and "-cp repro Main" in shown
    assert "no finding whose ID starts with '0'" in refusal("triage", night, "show", "0")
    assert "no action 'erase'" in refusal("triage", night, "erase")
    assert "no output folder of jvmdiff" in refusal("triage", night.parent)


def test_a_recheck_has_the_exit_statuses_of_git_bisect(night):
    states = run("triage", night, "recheck", IREM, MAX_STACK, "--subject", faulty("max_stack"), status=1).stdout
    assert f"{IREM}  fixed" in states and f"{MAX_STACK}  still fails" in states
    run("triage", night, "recheck", IREM, "--subject", "vm", "--bisect")
    run("triage", night, "recheck", IREM, "--subject", "false", "--bisect", status=125)
    # A folder from elsewhere must not be able to choose what is run.
    assert "name the JVM to run with --subject" in refusal("triage", night, "recheck")


def test_no_other_jvm_stands_in_for_the_oracle_of_a_finding(night, tmp_path):
    path = night / "findings" / IREM / "finding.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"oracle": {"name": "/opt/jdk/bin/java"}}))
    for action in (["recheck", IREM, "--subject", "vm"], ["export", IREM, tmp_path / "bug"]):
        assert "name the JVM to run with --oracle" in refusal("triage", night, *action)
    run("triage", night, "recheck", IREM, "--subject", "vm", "--oracle", faulty(FLOOR_MOD), status=1)


def test_a_known_finding_no_longer_fails_a_run(night, tmp_path):
    known = tmp_path / "known.txt"
    check = ["check", night / "findings" / MAX_STACK / "min", "--subject", faulty("max_stack"), "--known", known]
    run("triage", night, "mark", MAX_STACK[:4], "bug", "4711", "--known", known)
    assert known.read_text().endswith(f"{MAX_STACK}  bug 4711\n")
    assert f"known finding {MAX_STACK}" in run(*check, "--out", night).stdout
    assert (summary(night)["new_findings"], summary(night)["known_findings"]) == (2, 1)
    assert xml.parse(night / "junit.xml").find(".//skipped").get("message") == "bug 4711"
    run("triage", night, "unmark", MAX_STACK, "--known", known)
    assert summary(night)["new_findings"] == 3


def test_the_known_list_is_read_as_people_save_it_and_refused_when_damaged(night):
    (night / "known.txt").write_text(f"\ufeff# ours\r\n\r\n  {IREM.upper()}\tcafé \r\n{FCMPL}", newline="")
    listed = run("triage", night).stdout
    assert re.search(rf"{IREM}  known .*# café$", listed, re.M) and f"{FCMPL}  known" in listed
    (night / "known.txt").write_text(f"{IREM} fine\n<<<<<<< HEAD\n")
    assert "known.txt:2: a line has to start with a finding's ID" in refusal("triage", night)
    (night / "known.txt").write_text("# Known findings of jvmdiff, format 2: other columns.\n")
    assert "a newer jvmdiff" in refusal("triage", night)
    (night / "known.txt").write_text(IREM, encoding="utf-16")
    assert "known.txt is in UTF-16" in refusal("triage", night)
    assert "/dev/zero is over 64 MB" in refusal("triage", night, "--known", "/dev/zero")
    piped = start("triage", night, "--known", "/dev/stdin", stdin=subprocess.PIPE)
    assert f"{IREM}  known" in piped.communicate(IREM)[0]


def test_marking_through_a_link_changes_the_list_that_it_leads_to(night, tmp_path):
    (tmp_path / "committed.txt").write_text("# ours\n")
    (tmp_path / "link.txt").symlink_to("committed.txt")
    run("triage", night, "mark", IREM, "later", "--known", tmp_path / "link.txt")
    assert (tmp_path / "committed.txt").read_text() == f"# ours\n{IREM}  later\n"


def test_findings_that_cannot_be_listed_are_not_taken_for_none(night, tmp_path):
    (night / "findings").rename(tmp_path / "aside")
    (night / "findings").symlink_to("findings")
    assert "holds files that cannot be read" in run("triage", night, status=2).stderr


def test_a_merge_into_a_damaged_folder_fails(night, tmp_path):
    (tmp_path / "all/runs").mkdir(parents=True)
    (tmp_path / "all/runs/0.json").write_text("{")
    assert "all holds files that cannot be read" in run("merge", night, "--out", tmp_path / "all", status=2).stderr


@pytest.mark.parametrize("damage", ["", "{", "[]", '{"format": 2}', '{"format": 1, "id": "../.."}'])
def test_a_damaged_finding_is_named_and_hides_no_other(night, damage):
    (night / "findings" / IREM / "finding.json").write_text(damage)
    ran = run("triage", night, status=2)
    assert f"{IREM}/finding.json" in ran.stderr and FCMPL in ran.stdout


def test_no_member_of_a_finding_can_be_mistyped_so_as_to_crash_triage(night):
    path = night / "findings" / IREM / "finding.json"
    record = json.loads(path.read_text())
    for junk in (None, 7, "text", [1, None], {"classes": 3}):
        path.write_text(json.dumps(dict.fromkeys(record, junk) | {"format": 1, "id": IREM}))
        run("triage", night, "show", IREM)
        run("triage", night, "report")
        run("merge", night, "--out", night, status=1)


def test_an_exported_test_passes_under_jtreg_and_fails_with_the_fault(night, tmp_path):
    bug = tmp_path / "bug"
    run("triage", night, "export", IREM, bug)
    assert "irem" in (bug / "T0.jasm").read_text() and "## Source" in (bug / "report.md").read_text()
    assert "is not empty" in refusal("triage", night, "export", IREM, bug)

    def jtreg(*options):
        command = [
            "jtreg",
            f"-jdk:{JDK}",
            "-noreport",
            "-verbose:fail,error",
            "-J-XX:TieredStopAtLevel=1",
            *options,
            bug,
        ]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    passed = jtreg()
    assert passed.returncode == 0 and "passed: 1" in passed.stdout, passed.stdout + passed.stderr
    failed = jtreg(f"-javaoption:-javaagent:{fault_agent()}={FLOOR_MOD}")
    assert "failed: 1" in failed.stdout and "AssertionError: expected" in failed.stdout


def test_a_promoted_finding_is_a_conformance_case_that_can_be_edited_and_checked(night, tmp_path):
    case = tmp_path / "suite/2.11.3-arithmetic/irem-sign"
    run("triage", night, "promote", IREM, case)
    run("conform", tmp_path / "suite", "--subject", faulty(FLOOR_MOD), cwd=tmp_path, status=1)
    source = case / "T0.jasm"
    source.write_text(source.read_text().replace("irem", "iadd"))
    run("check", source, "--probes", 0, "--subject", faulty(FLOOR_MOD), cwd=tmp_path)
