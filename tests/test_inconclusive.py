"""A subject that runs out of stack or heap is at fault, unless the case needs much of it."""

import subprocess

import pytest
from harness_kit import JAVA, THRIFTY, faulty, findings, run

# Any JVM with `imul` in place of `isub` never gets to the bottom.
DIVE = "private static int dive(int n) { return n == 0 ? 0 : 1 + dive(n - 1); }"


def check(folder, members, subject, status, *options):
    (folder / "T.java").write_text(f"public class T {{ {members} }}")
    arguments = ["T.java", "--probes", 0, "--jobs", 1, "--subject", subject, "--out", "out"]
    return run("check", *arguments, *options, cwd=folder, status=status).stdout


@pytest.mark.parametrize(
    "members",
    [
        f"{DIVE} public static int m() {{ return dive(3); }}",
        "public static int m() { int n = 46340; return new long[n - n].length; }",
    ],
    ids=["stack", "heap"],
)
def test_running_out_where_the_case_needs_little_is_a_finding(tmp_path, members):
    check(tmp_path, members, f"{faulty('isub=imul')} -Xmx64m", 1)
    assert list(findings(tmp_path / "out")) == ["wrong result of isub"]


@pytest.mark.parametrize(
    "members, reason",
    [
        (f"{DIVE} public static void main(String[] a) {{ System.out.println(dive(40000)); }}", "stack"),
        ("public static int m() { return new long[10_000_000].length; }", "heap"),
        (
            "public static void main(String[] a) { try { keep = new long[10_000_000]; } catch (Error e) { fail(e); }"
            ' System.out.println("done"); } static Object keep;'
            " static void fail(Error e) { if (Runtime.getRuntime().maxMemory() > 32 << 20) throw e; }",
            "heap",
        ),
    ],
    ids=["stack", "heap", "caught in a small heap"],
)
def test_running_out_where_the_case_needs_much_is_inconclusive(tmp_path, members, reason):
    assert f"inconclusive ({reason})" in check(tmp_path, members, f"{JAVA} {THRIFTY} -Xint -Xss512k -Xmx64m", 2)


SWALLOW = "private static int tried() { try { return dive(40000); } catch (Error e) { return -1; } }"


@pytest.mark.parametrize(
    "entry",
    ["static int m() { return tried(); }", "static void main(String[] a) { System.out.println(tried()); }"],
    ids=["method", "program"],
)
def test_an_overflow_that_the_case_catches_is_inconclusive(tmp_path, entry):
    subject = f"{JAVA} {THRIFTY} -Xint -Xss512k"
    assert "inconclusive (stack)" in check(tmp_path, f"{DIVE} {SWALLOW} public {entry}", subject, 2, "--isolate")


def test_a_wrong_result_from_deep_in_the_stack_is_a_finding(tmp_path):
    members = f"{DIVE} public static int m() {{ return dive(5000) ^ 1; }}"
    check(tmp_path, members, faulty("ixor=iand"), 1)
    assert list(findings(tmp_path / "out")) == ["wrong result of ixor"]


@pytest.mark.parametrize(
    "body",
    [
        'new Thread(null, null, "", 1 << 26); dive(3);',
        "".join(f"long v{i} = 0; " for i in range(520)) + "dive(3);",
    ],
    ids=["a stack of its own", "a huge frame"],
)
def test_running_out_in_a_program_that_flags_do_not_bound_is_inconclusive(tmp_path, body):
    members = f"{DIVE} public static void main(String[] a) {{ {body} }}"
    assert "inconclusive (stack)" in check(tmp_path, members, faulty("isub=imul"), 2)


def test_a_recheck_is_inconclusive_where_the_case_needs_much(tmp_path, javac):
    check(tmp_path, "public static int m() { int n = 3; return n - n; }", faulty("isub=imul"), 1)
    (reduced,) = tmp_path.glob("out/findings/*/min/*.class")
    source = tmp_path / f"{reduced.stem}.java"
    source.write_text(f"public class {reduced.stem} {{ public static int m() {{ return new long[1 << 24].length; }} }}")
    subprocess.run([javac, "-d", reduced.parent, source], check=True)
    result = run("triage", "out", "recheck", "--subject", f"{JAVA} {THRIFTY} -Xmx64m", cwd=tmp_path, status=2)
    assert "inconclusive" in result.stdout
