"""A subject that runs out of stack or heap is at fault, unless the case needs much of it."""

import pytest
from harness_kit import JAVA, THRIFTY, faulty, findings, run

# Any JVM with `imul` in place of `isub` never gets to the bottom.
DIVE = "private static int dive(int n) { return n == 0 ? 0 : 1 + dive(n - 1); }"


def check(folder, members, subject, status):
    (folder / "T.java").write_text(f"public class T {{ {members} }}")
    arguments = ["T.java", "--probes", 0, "--jobs", 1, "--subject", subject, "--out", "out"]
    return run("check", *arguments, cwd=folder, status=status).stdout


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
    ],
)
def test_running_out_where_the_case_needs_much_is_inconclusive(tmp_path, members, reason):
    assert f"inconclusive ({reason})" in check(tmp_path, members, f"{JAVA} {THRIFTY} -Xint -Xss512k -Xmx64m", 2)
