"""The shortcuts of the fast mode, and the tools that measure it."""

import re
import subprocess
import sys

import pytest


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=600).stdout


@pytest.fixture(scope="module")
def shortcuts(root, javac, tmp_path_factory):
    """The arguments that run tests/interp/Shortcuts.java."""
    folder = tmp_path_factory.mktemp("shortcuts")
    output_of(javac, "-J-XX:TieredStopAtLevel=1", "-g", "-d", folder, root / "tests/interp/Shortcuts.java")
    return ["-cp", folder, "Shortcuts"]


@pytest.fixture(scope="module")
def profile(jvmdiff_java, shortcuts, tmp_path_factory):
    path = tmp_path_factory.mktemp("profile") / "profile"
    output_of(jvmdiff_java, f"-Xprofile:{path}", *shortcuts)
    return path.read_text()


def test_shortcuts_give_hotspots_results_and_exceptions(java, jvmdiff_java, shortcuts):
    expected = output_of(java, "-Xint", *shortcuts)
    for mode in ([], ["-Xplain"], ["-Xgcstress:499"]):
        assert output_of(jvmdiff_java, *mode, *shortcuts).splitlines() == expected.splitlines(), mode


def test_the_presets_agree_on_the_last_place_of_inexact_functions(jvmdiff, tmp_path):
    calls = " + ' ' + ".join(f'"" + Math.{name}(i / 7.0)' for name in "sin cos tan exp log log10".split())
    body = f"for (int i = 1; i < 300; i++) System.out.println({calls} + ' ' + Math.pow(i, 1.1));"
    (tmp_path / "Main.java").write_text(f"public class Main {{ public static void main(String[] a) {{ {body} }} }}")
    assert "agree" in output_of(jvmdiff, "check", tmp_path / "Main.java", "--out", tmp_path / "out")


def test_arithmetic_and_getters_need_no_call(profile):
    steps = set(re.findall(r"\t(\w+?)(?:_[SAI]+)?:[01]:[1-9]", profile))
    assert steps >= {"dsqrt", "iabs", "fmin", "lmax", "iror", "irem_by_power", "ldiv_by", "get_direct_C", "skip_call"}


def test_a_class_with_a_table_of_leaves_gets_them(root, profile):
    tables = re.findall(r'LEAF_CLASS\((\w+), "(.*)"\)', (root / "vm/interp/leaves/classes.def").read_text())
    owners = set(re.findall(r"^(\S+)\.\w+\trun_leaf:", profile, re.MULTILINE))
    assert {table for table, owner in tables if owner in owners} >= {table for table, _ in tables} - {"real"}


def test_the_benchmark_prints_a_row_and_refuses_a_wrong_result(root, faulty_java):
    command = [sys.executable, root / "ci/benchmark.py", "Integers.mixing", "--size", "1", "--no-zero"]
    assert re.search(r"^\| Integers.mixing +\|.*\n\nkernels: lowest ratio \d", output_of(*command), re.MULTILINE)
    faulty = subprocess.run([*command, "--subject", f"{faulty_java} lushr=lshr"], capture_output=True, text=True)
    assert faulty.returncode == 1 and "Integers.mixing: the output differs" in faulty.stderr
