"""`jvmdiff check`: each kind of case, and the verdict that it gets."""

import re
import zipfile

import pytest
from handmade import ICONST_0, POP, RETURN, handmade
from harness_kit import FLOOR_MOD, JAVA, THRIFTY, faulty, findings, refusal, run, summary

ORDINARY = """
import java.util.*;
import java.util.stream.*;

public class Main {
    record Point(int x, long y) {}

    public static void main(String[] arguments) {
        Map<String, List<Point>> points = new TreeMap<>();
        for (int i = -3; i < 4; i++)
            points.computeIfAbsent("k" + i % 2, k -> new ArrayList<>()).add(new Point(i, 7L * i));
        System.out.println(points);
        System.out.printf("%s %.3f%n", Stream.of("b", "a").sorted().collect(Collectors.joining("-")), 2.0 / 3);
        try {
            points.get("none").clear();
        } catch (NullPointerException e) {
            throw new IllegalStateException("uncaught", e);
        } finally {
            System.out.println("finally");
        }
    }
}
"""
LIBRARY = """
public class Sums {
    public static int remainder(int a, int b) { return a % b; }
    public long twice(long a) { return 2 * a; }
}
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


def verdicts(*arguments, **options):
    return dict(
        re.findall(r"^(.+?): (agree|differ|crash|hang|permitted|inconclusive)", run(*arguments, **options).stdout, re.M)
    )


def test_ordinary_javac_output_agrees_however_its_source_was_saved(write, tmp_path):
    cases = [write("clean/Main.java", ORDINARY), write("Saved/Main.JAVA", "\ufeff" + ORDINARY.replace("\n", "\r\n"))]
    assert verdicts("check", "--probes", 0, *cases) == dict.fromkeys(cases, "agree")
    assert not (tmp_path / "jvmdiff-out").exists()


def test_a_class_is_checked_alone_in_a_folder_and_in_a_jar(write):
    sound = handmade(ICONST_0 + POP + RETURN)
    write("folder/T.class", sound)
    with zipfile.ZipFile("classes.jar", "w") as jar:
        jar.writestr("T.class", sound)
    cases = ["folder/T.class", "folder", "classes.jar"]
    assert verdicts("check", *cases) == dict.fromkeys(cases, "agree")


def test_a_truncated_or_empty_class_is_refused_alike_on_both_sides(write):
    cases = [write("cut/T.class", handmade(RETURN)[:-9]), write("empty/T.class", b"")]
    assert verdicts("check", *cases) == dict.fromkeys(cases, "agree")


def test_agreement_on_a_case_that_is_only_refused_says_so(write):
    sound = handmade(RETURN)
    program = "public class Main { public static void main(String[] a) { throw new NoClassDefFoundError(); } }"
    expected = {
        write("sound/T.class", sound): "agree",
        write("cut/T.class", sound[:-9]): "agree: both refuse it with ClassFormatError",
        write(
            "new/T.class", sound[:7] + b"\x41" + sound[8:]
        ): "agree: both refuse it with UnsupportedClassVersionError",
        write("Main.java", program): "agree: both end with an uncaught NoClassDefFoundError",
    }
    shown = run("check", "--probes", 0, *expected).stdout
    assert dict(line.split(": ", 1) for line in shown.splitlines()) == expected


def test_a_run_without_a_conclusive_case_fails_whatever_its_probes_show(write):
    program = "class Clock { public static void main(String[] a) { System.out.println(System.nanoTime()); } }"
    ran = run("check", "--probes", 1, write("Clock.java", program), status=2)
    assert "inconclusive (nondeterministic); 1 limit probe: no difference" in ran.stdout
    assert "every case was inconclusive" in ran.stderr


def test_hotspots_two_ways_to_a_tangent_are_permitted_in_programs_and_driven_cases(write):
    loop = "for (int i = 1; i < 200; i++)"
    program = f"public static void main(String[] a) {{ {loop} System.out.println(Math.tan(i)); }}"
    method = f"static long m() {{ long n = 0; {loop} n = 31 * n + Double.doubleToLongBits(Math.tan(i)); return n; }}"
    cases = [write("Main.java", f"class Main {{ {program} }}"), write("T.java", f"public class T {{ {method} }}")]
    plain = f"{JAVA} {THRIFTY} -XX:+UnlockDiagnosticVMOptions -XX:-UseLibmIntrinsic"
    shown = run("check", "--probes", 0, "--oracle", f"{JAVA} {THRIFTY}", "--subject", plain, *cases).stdout
    assert sorted(shown.splitlines()) == [f"{case}: permitted (math-accuracy, java.lang.Math)" for case in cases]


def test_a_programs_wrong_output_is_reduced_and_explained(write, tmp_path):
    source = "public class Main { public static void main(String[] a) { System.out.println((a.length - 7) % 3); } }"
    run("check", write("Main.java", source), "--subject", faulty(FLOOR_MOD), status=1)
    (record,) = findings(tmp_path / "jvmdiff-out").values()
    assert record["signature"] == "wrong result of irem"
    assert record["min"]["instructions"] < record["original"]["instructions"]


@pytest.mark.parametrize("limit", ["max_stack", "max_locals"])
def test_boundary_probes_find_a_limit_that_is_enforced_too_loosely(write, tmp_path, limit):
    shown = run(
        "check", write("Sums.java", LIBRARY), "--subject", faulty(limit), "--probes", 12, "--timeout", 600, status=1
    ).stdout
    assert re.search(r"Sums.java: agree; \d+ limit probes: differ \(finding \w+\) at " + limit, shown)
    assert list(findings(tmp_path / "jvmdiff-out")) == [f"wrong check of {limit}"]


def test_what_differs_from_run_to_run_is_no_finding(write, tmp_path):
    members = "public static long now() { return System.nanoTime(); } public static int one() { return 1; }"
    program = "public static void main(String[] a) { System.out.println(new Object()); }"
    cases = [
        write("Clock.java", f"public class Clock {{ {members} }}"),
        write("Hash.java", f"class Hash {{ {program} }}"),
    ]
    shown = run("check", "--probes", 0, "--out", "out", *cases).stdout
    assert "Clock.java: agree, without 1 member that varies" in shown
    assert "Hash.java: inconclusive (nondeterministic)" in shown
    assert summary(tmp_path / "out")["findings"] == 0


def test_a_case_that_cannot_be_read_is_named_in_one_line(write, tmp_path):
    (tmp_path / "nothing").mkdir()
    for case, cause in [
        ("missing.class", "cannot read missing.class: No such file or directory"),
        ("nothing", "nothing holds no classes"),
        (write("notes.txt", "text"), "is no folder, class file, jar"),
        (write("broken.jar", "text"), "cannot read broken.jar: Not a zip archive"),
        (write("Bad.java", "class Bad { int x = ; }"), "does not compile: Bad.java:1"),
    ]:
        assert cause in refusal("check", "--subject", "hotspot", case)


def test_an_unreadable_case_does_not_keep_the_others_from_their_verdicts(write):
    ran = run("check", "--probes", 0, "missing.class", write("T.class", handmade(RETURN)), status=2)
    assert "T.class: agree" in ran.stdout and "1 of 2 cases could not be read" in ran.stderr


def test_a_wrong_value_that_hangs_loops_is_reduced_as_that_value(tmp_path):
    (tmp_path / "T0.java").write_text("public class T0 { static void m() { for (long n = 3; n != 0; n -= 1) {} } }")
    run("check", "T0.java", "--subject", faulty("lsub=ladd"), "--timeout", 1, "--out", "out", cwd=tmp_path, status=1)
    (record,) = findings(tmp_path / "out").values()
    assert record["signature"] == "wrong result of lsub" and "hang" in record["symptoms"]
    assert record["min"]["instructions"] <= 10


def test_a_crash_without_a_word_is_filed_under_the_instruction_that_it_dies_at(tmp_path):
    (tmp_path / "T0.java").write_text("public class T0 { static int m() { int n = 7; return (byte) n + 1; } }")
    run("check", "T0.java", "--subject", faulty("i2b=dup+System.exit.I.V"), "--out", "out", cwd=tmp_path, status=1)
    (record,) = findings(tmp_path / "out").values()
    assert (record["verdict"], record["signature"]) == ("crash", "crash at i2b")
