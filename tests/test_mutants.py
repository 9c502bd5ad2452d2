"""Mutants and transplanted code are safe to run: they end, reach only listed members of the JDK, and repeat."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from collections import Counter

import pytest
from conftest import built

ENDLESS = {
    "TLoop": "public static int run(int n) { for (;;) n++; }",
    "TSwitchLoop": "public static void run(int n) { for (;;) switch (n) { case 1: continue; default: n = 1; } }",
    "TCatchingLoop": "public static void run(int n) { for (;;) try { for (;;) n++; } catch (Throwable t) { } }",
    "TRecursion": "public static int run(int n) { return run(n) + run(n); }",
    "TFinally": "public static void go() { try { go(); } finally { go(); } }",
    "TInitialiser": "static { for (int i = 0; i >= 0; i &= 1) i++; }",
}
GREEDY = {
    "TArray": "public static int run(int n) { return new long[n | 0x7fff0000].length; }",
    "TMatrix": "public static int run(int n) { n = 1 << 20; return new long[n][n][n].length; }",
    "TCopy": "public static int run() { return java.util.Arrays.copyOfRange(new long[1], -1 << 30, 1).length; }",
}
FORBIDDEN = {
    "TExit": "public static void go() { System.exit(3); }",
    "TPrint": "public static void go() { System.out.println(); }",
    "TClock": "public static long run() { return System.nanoTime(); }",
    "THash": "public static int run() { return new THash().hashCode(); }",
    "TConcat": 'public static String run() { return "" + new Object(); }',
    "THandle": "public static Object run() { return (java.util.function.IntConsumer) System::exit; }",
    "TFinalizer": "protected void finalize() { }",
    "TNew": 'public static Object run() { return new java.io.File(""); }',
    "Named": "public static void go() { }",
}
SELF_COVERING = """
public class TSelfCovering version 61:0 {
    public static Method run:"()V" stack 1 locals 0 {
        aconst_null;
        try t; catch t #0; stack_frame_type stack1; stack_map class java/lang/Throwable;
        athrow;
        endtry t;
    }
}
"""


def run_mutants(build, *arguments):
    command = [build / "tests/mutants", *map(str, arguments)]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def assert_safe(reports):
    for report in reports:
        assert report["settled"] and report["observed"] is not None, report
        assert not re.search("OutOfMemory|StackOverflow", report["observed"]), report
        assert report["again"] == report["observed"]


def links(report):
    return report["contained"] and not re.search("^(define|link) fails", report["observed"], re.MULTILINE)


@pytest.fixture(scope="module")
def hostile(build, assemble, tmp_path_factory):
    """The report on each hostile class, as a case of its own."""
    folder = tmp_path_factory.mktemp("hostile")
    for name, body in {**ENDLESS, **GREEDY, **FORBIDDEN}.items():
        (folder / f"{name}.java").write_text(f'@SuppressWarnings("all") public class {name} {{ {body} }}')
    (folder / "TSelfCovering.jasm").write_text(SELF_COVERING)
    files = sorted(assemble(folder, out=tmp_path_factory.mktemp("classes")).glob("*.class"))
    return {file.stem: report for file, report in zip(files, run_mutants(build, *files), strict=True)}


@pytest.mark.parametrize("name", [*ENDLESS, "TSelfCovering"])
def test_endless_code_runs_out_of_fuel(hostile, name):
    assert_safe([hostile[name]])
    assert links(hostile[name]) and "java.lang.Error" in hostile[name]["observed"]


@pytest.mark.parametrize("name", GREEDY)
def test_huge_arrays_are_made_small(hostile, name):
    assert_safe([hostile[name]])
    assert links(hostile[name])


@pytest.mark.parametrize("name", FORBIDDEN)
def test_code_that_reaches_beyond_the_list_is_refused(hostile, name):
    assert not hostile[name]["contained"]


def test_most_mutants_link(build):
    reports = run_mutants(build, 3000, 1)
    assert_safe(report for report in reports if report["contained"])
    assert Counter(map(links, reports))[True] > 2000


def test_long_chains_of_mutations_stay_safe_and_repeat_from_their_seeds(build):
    reports = run_mutants(build, 400, 15)
    assert_safe(report for report in reports if report["contained"])
    assert [r.get("hash") for r in run_mutants(build, 50, 15)] == [r.get("hash") for r in reports[:50]]


def test_methods_from_a_real_jar_link_and_run(build, asmtools):
    reports = run_mutants(build, 600, 0, asmtools)
    assert_safe(reports)
    assert all(map(links, reports))
    assert Counter("throws" in report["observed"] for report in reports)[False] > 300


def test_real_code_is_spliced_into_mutants(build, asmtools):
    reports = run_mutants(build, 600, 3, asmtools)
    assert_safe(report for report in reports if report["contained"])
    assert {"splice-method", "splice-expression"} <= {report["change"] for report in reports if links(report)}


def test_a_campaign_finds_a_fault_through_the_corpus(jvmdiff, assemble, faulty_java, tmp_path):
    source = tmp_path / "Digits.java"
    source.write_text("class Digits { private int last(int number) { return (number | 0x80000001) % 10; } }")
    shutil.make_archive(tmp_path / "corpus/lib/digits", "zip", assemble(source, out=tmp_path / "classes"))
    (tmp_path / "corpus/lib/digits.zip").rename(tmp_path / "corpus/lib/digits.JAR")
    subject = f"{faulty_java} irem=Math.floorMod.II.I"
    options = ["--corpus", tmp_path / "corpus", "--seed", "1", "--cases", "20", "--jobs", "1", "--timeout", "60"]
    ran = subprocess.run([jvmdiff, "fuzz", *options, "--subject", subject, "--out", tmp_path / "out"])
    assert ran.returncode == 1
    originals = (tmp_path / "out").glob("findings/*/original/T0.class")
    assert any((0x80000001).to_bytes(4, "big") in path.read_bytes() for path in originals)


@pytest.mark.parametrize("name, message", [("absent", "No such file"), ("cut.jar", "cut.jar")])
def test_a_bad_corpus_gets_one_line(jvmdiff, tmp_path, name, message):
    (tmp_path / "cut.jar").write_bytes(b"PK\3\4")
    command = [jvmdiff, "fuzz", "--subject", "hotspot", "--corpus", tmp_path / name, "--out", tmp_path / "out"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 2 and message in ran.stderr and ran.stderr.count("\n") == 1


def test_an_error_that_comes_through_the_runners_loader_is_placed_in_the_case(build, assemble, tmp_path):
    (tmp_path / "T0.jasm").write_text(
        'public class T0 version 52:0 { public static Method run:"()V" stack 1 locals 0 { new class T1; return; } }'
        "class T1 extends TAbsent version 52:0 { }"
    )
    (report,) = run_mutants(build, assemble(tmp_path / "T0.jasm", out=tmp_path / "classes"))
    assert "throws java.lang.NoClassDefFoundError at T0.run" in report["observed"]


def test_making_and_mutating_cases_is_clean_under_sanitizers_and_gives_the_same_bytes():
    # The leak check stops the process with ptrace, which a container may forbid.
    environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}
    checked, optimised = (
        subprocess.check_output([built(f"{folder}/make_cases"), "0", "2000"], env=environment, text=True).splitlines()
        for folder in ("sanitized", "tests")
    )
    assert checked == optimised
    assert len({line.split()[-1] for line in checked}) > 1900


def test_a_donor_with_a_malformed_array_for_its_name_gives_its_method(build, assemble, tmp_path):
    (tmp_path / "Donor.java").write_text("class Donor { int twice(int n) { return 2 * n; } }")
    file = (assemble(tmp_path / "Donor.java", out=tmp_path / "classes") / "Donor.class").read_bytes()
    with zipfile.ZipFile(tmp_path / "donor.jar", "w") as jar:
        jar.writestr("Donor.class", file.replace(b"\0\5Donor", b"\0\5[Lnor"))
    (report,) = run_mutants(build, 1, 0, tmp_path / "donor.jar")
    assert links(report)
