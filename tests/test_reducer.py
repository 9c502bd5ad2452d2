"""The reducer, with our verifier, HotSpot and a user's command as its test."""

import json
import shlex
import signal
import statistics
import subprocess
import time
import zipfile
from pathlib import Path

import pytest
from handmade import ICONST_0, NOP, POP, RETURN, handmade

RHINO = Path("/usr/share/java/js.jar")
MARKED = "grep -rq MARK ."


def json_lines(*command):
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture(scope="module", params=["opcode", "rule", "damage"])
def reductions(request, build):
    return request.param, json_lines(build / "tests/reduce_properties", request.param, "0", "200")


def test_the_result_keeps_the_bug_also_when_the_reduction_is_stopped(reductions):
    _, cases = reductions
    assert [case["seed"] for case in cases if not (case["reduced"]["has_bug"] and case["stopped"]["has_bug"])] == []
    assert all(case["reduced"]["finished"] for case in cases)
    assert not any(case["stopped"]["finished"] for case in cases if case["reduced"]["offered"] > 2)


def test_the_result_does_not_depend_on_how_many_candidates_are_tested_at_once(reductions):
    _, cases = reductions
    assert [case["seed"] for case in cases if case["reduced"]["listing"] != case["in_batches"]["listing"]] == []


def test_valid_broken_and_unparsable_cases_all_end_small(reductions):
    _, cases = reductions
    assert sum(case["reduced"]["instructions"] <= 10 for case in cases) >= 0.97 * len(cases)
    assert statistics.median(case["reduced"]["bytes"] for case in cases) < 130


def test_nearly_every_candidate_made_from_valid_code_verifies(build):
    cases = [case["reduced"] for case in json_lines(build / "tests/reduce_properties", "opcode", "1000", "100")]
    assert sum(case["sound"] for case in cases) > 0.9 * sum(case["offered"] for case in cases)


def test_each_opcode_fault_is_named_and_reduced_to_ten_instructions(build, root):
    lines = (root / "ci/faulty-jvm/faults.txt").read_text() + (root / "tests/subtle-faults.txt").read_text()
    faults = sorted({line for line in lines.splitlines() if "=" in line and not line.startswith("#")})
    found = json_lines(build / "tests/reduce_faults", "0", "1", *faults)
    assert [case["fault"] for case in found] == faults
    assert [case for case in found if case["divergence"].get("opcode") != case["fault"].split("=")[0]] == []
    assert [case for case in found if case["after"] > 10 or not case["differs"]] == []


@pytest.fixture
def marked(tmp_path):
    """A long method whose name is all that matters, in a folder with an awkward name."""
    case = tmp_path / "the case é"
    case.mkdir()
    (case / "T.class").write_bytes(handmade((ICONST_0 + POP + NOP) * 300 + RETURN, name=b"MARK"))
    return case


@pytest.fixture
def reduce(jvmdiff, tmp_path):
    def run(case, *options):
        command = [jvmdiff, "reduce", case, "--out", tmp_path / "out", *options]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    return run


def smallest(tmp_path):
    return b"".join(path.read_bytes() for path in (tmp_path / "out/min").rglob("*.class"))


def is_reduced(tmp_path):
    return b"MARK" in smallest(tmp_path) and len(smallest(tmp_path)) < 110


def test_a_users_command_is_the_test(reduce, marked, tmp_path):
    result = reduce(marked, "--test", MARKED)
    assert result.returncode == 0 and result.stdout.startswith("reduced from ")
    assert is_reduced(tmp_path)


def test_a_script_is_found_from_the_current_folder_and_gets_the_candidate(reduce, marked, tmp_path):
    (tmp_path / "test.sh").write_text('#!/bin/sh\ngrep -rq MARK "$1"\n')
    (tmp_path / "test.sh").chmod(0o755)
    assert reduce(marked, "--test", "./test.sh").returncode == 0
    assert is_reduced(tmp_path)


@pytest.mark.parametrize(
    "command, complaint",
    [
        ("false", "on the case as it is: false; it exited with status 1"),
        ("./nope.sh", "status 127: sh: 1: ./nope.sh: not found"),
        ("true", "without any class"),
    ],
)
def test_a_command_that_cannot_tell_is_refused(reduce, marked, command, complaint):
    result = reduce(marked, "--test", command)
    assert result.returncode == 2 and complaint in result.stderr and result.stderr.count("\n") == 1


def test_an_earlier_result_is_not_overwritten(reduce, marked, tmp_path):
    assert reduce(marked, "--test", MARKED).returncode == 0
    assert reduce(marked, "--test", "grep -rq Code .").returncode == 2
    assert is_reduced(tmp_path)


def test_a_test_that_passes_every_third_time_still_reduces(reduce, marked, tmp_path):
    runs = shlex.quote(str(tmp_path / "runs"))
    assert (
        reduce(
            marked, "--jobs", "1", "--test", f"echo >>{runs}; [ $(($(wc -l <{runs}) % 3)) = 0 ] && {MARKED}"
        ).returncode
        == 0
    )
    assert is_reduced(tmp_path)


def test_only_the_other_files_that_the_test_needs_are_kept(reduce, marked, tmp_path):
    for number in range(20):
        (marked / f"{number}.txt").write_text("text")
    assert reduce(marked, "--test", f"grep -q text 7.txt && {MARKED}").returncode == 0
    assert sorted(path.name for path in (tmp_path / "out/min").iterdir()) == ["7.txt", "T0.class"]


def test_a_named_jvm_supplies_the_values_that_replace_computations(reduce, jvmdiff_java, tmp_path):
    source = "class Main { static int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }"
    source += " public static void main(String[] a) { System.out.println(f(15)); } }"
    (tmp_path / "Main.java").write_text(source)
    result = reduce("Main.java", "--oracle", "hotspot", "--test", f"{jvmdiff_java} -cp . Main | grep -qx 610")
    assert "with 4 instructions" in result.stdout


def test_a_long_chain_of_calls_to_a_failure_goes_in_a_few_tests(reduce, jvmdiff_java, tmp_path):
    chain = [f"class C{n} {{ static int m(int a) {{ return C{n + 1}.m(a * 3 + {n}) + 1; }} }}" for n in range(100)]
    source = "class Main { public static void main(String[] a) { System.out.println(C0.m(a.length)); } }"
    source += 'class C100 { static int m(int a) { throw new Error("MARK"); } }'
    (tmp_path / "Main.java").write_text(source + "".join(chain))
    runs = tmp_path / "runs"
    test = f"echo >>{shlex.quote(str(runs))}; {jvmdiff_java} -cp . Main 2>&1 | grep -q MARK"
    assert reduce("Main.java", "--oracle", "hotspot", "--jobs", "1", "--test", test).returncode == 0
    assert len(smallest(tmp_path)) < 300 and len(runs.read_text()) < 150


def test_a_file_that_does_not_parse_is_reduced_by_bytes(reduce, marked, tmp_path):
    (marked / "T.class").write_bytes(bytes(range(256)) * 8 + b"MARK" + bytes(3000))
    assert reduce(marked, "--test", MARKED).returncode == 0
    assert smallest(tmp_path) == b"MARK"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_best_result_so_far_survives_a_signal(jvmdiff, marked, tmp_path, stop):
    waiting = tmp_path / "waiting"
    # Once a smaller case has been kept, the test stalls.
    stall = f"if [ -e {shlex.quote(str(tmp_path / 'out/min'))} ]; then touch {shlex.quote(str(waiting))}; sleep 5; fi"
    command = [jvmdiff, "reduce", marked, "--out", tmp_path / "out", "--test", f"{stall}; {MARKED}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while not waiting.exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        said = process.communicate()[0]
    assert stop == signal.SIGKILL or said.startswith("partly reduced")
    assert b"MARK" in smallest(tmp_path) and len(smallest(tmp_path)) < (marked / "T.class").stat().st_size


def test_a_real_program_of_500_classes_reduces_to_the_faulty_instruction(reduce, faulty_java, java, root, tmp_path):
    program = tmp_path / "program"
    with zipfile.ZipFile(RHINO) as jar:
        jar.extractall(program, [name for name in jar.namelist() if not name.startswith("META-INF")])
    subprocess.run(
        [java.with_name("javac"), "-cp", program, "-d", program, root / "tests/java/rhino/Main.java"], check=True
    )
    assert reduce(program, "--subject", f"{faulty_java} lushr=lshr", "--timeout", "120").returncode == 1
    (record,) = (tmp_path / "out/findings").glob("*/finding.json")
    finding = json.loads(record.read_text())
    assert finding["original"]["classes"] > 500 and finding["signature"] == "wrong result of lushr"
    assert finding["min"]["instructions"] <= 10
    repro = ["-cp", record.with_name("repro"), "Main"]
    assert subprocess.check_output([java, *repro]) != subprocess.check_output([faulty_java, "lushr=lshr", *repro])
