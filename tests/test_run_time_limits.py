"""max_stack and max_locals while a method runs."""

import json
import subprocess

import pytest
from handmade import ICONST_0, ISTORE, RETURN, handmade, local

RECURSION = """
public class Recursion {
    static int depth;
    static void small() { depth++; small(); }
    static void large() { long %s; depth++; large(); }

    static void measure(Runnable dive) {
        depth = 0;
        try { dive.run(); } catch (StackOverflowError expected) { System.out.println(depth); }
    }

    public static void main(String[] args) { measure(Recursion::small); measure(Recursion::large); }
}
""" % ", ".join(
    f"v{index} = 0" for index in range(100)
)


@pytest.fixture(scope="module")
def recursion(assemble, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recursion")
    (folder / "Recursion.java").write_text(RECURSION)
    return assemble(folder / "Recursion.java", out=folder)


@pytest.mark.parametrize("jvm, mode", [("java", ["-Xint"]), ("jvmdiff_java", []), ("jvmdiff_java", ["-Xplain"])])
def test_recursion_overflows_sooner_with_larger_frames_and_a_smaller_stack(request, recursion, jvm, mode):
    def depths(size):
        command = [request.getfixturevalue(jvm), *mode, f"-Xss{size}", "-cp", recursion, "Recursion"]
        return [int(line) for line in subprocess.check_output(command).split()]

    (small, large), (roomy_small, roomy_large) = depths("512k"), depths("4m")
    assert 50 < 2 * large < small and 2 * roomy_large < roomy_small
    assert 2 * small < roomy_small and 2 * large < roomy_large


@pytest.mark.parametrize(
    "code, limit",
    [(ICONST_0 * 5 + RETURN, "max_stack"), (ICONST_0 + local(ISTORE, 4) + RETURN, "max_locals")],
)
def test_passing_a_limit_in_plain_mode_is_a_crash_finding(jvmdiff, jvmdiff_java, tmp_path, code, limit):
    """Without its verifier, the VM stands for one that lets such a method through."""
    (tmp_path / "T.class").write_bytes(handmade(code))
    subject = f"{jvmdiff_java} -Xplain -Xverify:none"
    command = [jvmdiff, "check", tmp_path / "T.class", "--subject", subject, "--out", tmp_path / "out"]
    assert subprocess.run(command).returncode == 1
    (finding,) = (json.loads(path.read_text()) for path in tmp_path.glob("out/findings/*/finding.json"))
    assert finding["verdict"] == "crash" and f"{limit} exceeded" in finding["subject"]["log"]
