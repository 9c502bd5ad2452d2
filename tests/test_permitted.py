"""Each permitted rule covers what its citation allows, and no neighbour of that."""

import math
import re
import subprocess

import pytest
from conftest import ROOT, built

SOURCES = """
class Sound version 52:0 { static Method m:"()V" stack 0 locals 0 { return; } }
class New version 61:0 { }
class TwoDefects version 52:0 {
    static Method a:"()V" stack 1 locals 0 { pop; return; }
    static Method b:"(LMissing;)LSound;" stack 1 locals 1 { aload_0; areturn; }
}
class OneDefect version 52:0 { static Method a:"()V" stack 1 locals 0 { pop; return; } }
class NoFrames version 50:0 { static Method m:"()V" stack 0 locals 0 { goto end; end: return; } }
class FailsOver version 50:0 {
    static Method a:"()V" stack 0 locals 0 { goto end; end: return; }
    static Method b:"(LMissing;)LSound;" stack 1 locals 1 { aload_0; areturn; }
}
class OldInitialiser version 50:0 { Method "<clinit>":"()V" stack 0 locals 1 { return; } }
class FewLocals version 52:0 { static Method m:"(J)V" stack 0 locals 1 { return; } }
class Twice version 52:0 { static Field f:I; static Field f:I; }
class Keeps version 52:0 { static Method m:"(LKeeps;)V" stack 1 locals 1 { aload_0; monitorenter; return; } }
class Mixed version 52:0 {
    static Method keeps:"(LMixed;)V" stack 1 locals 1 { aload_0; monitorenter; return; }
    static Method frees:"(LMixed;)V" stack 1 locals 1 { aload_0; monitorexit; return; }
    static Method calls:"(LMixed;)V" stack 1 locals 1 { aload_0; invokestatic Method keeps:"(LMixed;)V"; return; }
    static Method pairs:"(LMixed;)V" stack 1 locals 1 { aload_0; monitorenter; aload_0; monitorexit; return; }
    static Method wakes:"(LMixed;)V" stack 1 locals 1 {
        aload_0; invokevirtual Method java/lang/Object.notify:"()V"; return;
    }
}
class Pairs version 52:0 {
    static Method m:"(LPairs;)V" stack 1 locals 1 { aload_0; monitorenter; aload_0; monitorexit; return; }
}
class Final version 52:0 {
    static final Field f:I;
    static Method m:"()V" stack 1 locals 0 { iconst_1; putstatic Field f:I; return; }
}
class Jsr version 49:0 { static Method m:"()V" stack 1 locals 1 { jsr sub; return; sub: astore_0; ret 0; } }
interface Left version 52:0 { public Method m:"()V" stack 0 locals 1 { return; } }
class Hides implements Left version 52:0 { private Method m:"()V" stack 0 locals 1 { return; } }
class Heir extends Hides version 52:0 {
    Method c:"()V" stack 1 locals 1 { aload_0; invokespecial Method Hides.m:"()V"; return; }
}
public class p/Narrow version 52:0 { Method m:"()V" stack 0 locals 1 { return; } }
class Old extends p/Narrow version 50:0 { public Method m:"()V" stack 0 locals 1 { return; } }
class Young extends p/Narrow version 51:0 { public Method m:"()V" stack 0 locals 1 { return; } }
class Again version 55:0 {
    static Method b:"(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)V" stack 0 locals 3 {
        invokestatic Method m:"()V"; return;
    }
}
interface Right version 52:0 { public Method m:"()V" stack 0 locals 1 { return; } }
class Clash implements Left, Right version 52:0 {
    static Method c:"(LLeft;)V" stack 1 locals 1 { aload_0; invokeinterface InterfaceMethod Left.m:"()V", 1; return; }
}
"""
# The class, what the oracle and the subject throw, what kind of subject it is, and the rule or verdict.
DISPUTES = """
TwoDefects      VerifyError                   NoClassDefFoundError          vm          verification-order
TwoDefects      NoClassDefFoundError          VerifyError                   strict      verification-order
TwoDefects      VerifyError                   -                             other       differ
OneDefect       VerifyError                   NoClassDefFoundError          other       differ
FailsOver       NoClassDefFoundError          -                             vm          verification-order
FailsOver       ClassFormatError              -                             vm          differ
TwoDefects      NoClassDefFoundError          -                             vm          differ
NoFrames        NoClassDefFoundError          -                             vm          differ
New             -                             UnsupportedClassVersionError  older       newer-version
New             -                             UnsupportedClassVersionError  other       differ
Sound           -                             UnsupportedClassVersionError  older       differ
NoFrames        -                             VerifyError                   other       version-50-failover
NoFrames        -                             VerifyError                   vm          differ
NoFrames        -                             VerifyError                   strict      differ
OldInitialiser  -                             VerifyError                   other       differ
Sound           -                             VerifyError                   other       differ
Keeps           IllegalMonitorStateException  -                             other       unstructured-locking
Keeps           IllegalMonitorStateException  -                             vm          differ
Pairs           -                             IllegalMonitorStateException  other       differ
Final           -                             -                             hotspot:c2  changed-final-field
Final           -                             -                             other       differ
Final           -                             VerifyError                   hotspot:c2  differ
Sound           -                             -                             hotspot:c2  differ
Jsr             LinkageError                  -                             vm          refused-subroutine
Jsr             -                             LinkageError                  other       differ
Sound           LinkageError                  -                             other       differ
FewLocals       ClassFormatError              VerifyError                   other       verification-error
FewLocals       ClassFormatError              VerifyError                   vm          differ
FewLocals       ClassFormatError              -                             other       differ
Twice           ClassFormatError              VerifyError                   other       differ
Clash           AbstractMethodError           IncompatibleClassChangeError  other       default-conflict
Clash           AbstractMethodError           IncompatibleClassChangeError  strict      differ
Clash           IncompatibleClassChangeError  AbstractMethodError           other       differ
Left            AbstractMethodError           IncompatibleClassChangeError  other       differ
Hides           AbstractMethodError           -                             other       hidden-default
Hides           AbstractMethodError           -                             vm          differ
Hides           -                             AbstractMethodError           other       differ
Heir            AbstractMethodError           -                             vm          private-super-call
Heir            -                             -                             vm          differ
Old             -                             -                             other       narrowed-override
Old             -                             -                             vm          differ
Young           -                             -                             other       differ
Again           BootstrapMethodError          -                             other       reentered-constant
Again           BootstrapMethodError          -                             strict      differ
Sound           BootstrapMethodError          -                             other       differ
Sound           StackOverflowError            -                             vm          stack
Sound           -                             OutOfMemoryError              vm          heap
"""


@pytest.fixture(scope="module")
def classes(assemble, tmp_path_factory):
    folder = tmp_path_factory.mktemp("disputes")
    (folder / "All.jasm").write_text(SOURCES)
    return assemble(folder / "All.jasm", out=folder / "classes")


@pytest.mark.parametrize("dispute", DISPUTES.strip().splitlines(), ids=lambda line: " ".join(line.split()))
def test_a_dispute_gets_its_rule_or_is_a_difference(classes, dispute):
    name, *errors, subject, expected = dispute.split()
    results = [f"int {side}" if error == "-" else f"throws java.lang.{error}" for side, error in enumerate(errors)]
    command = [built("tests/judge"), classes / f"{name}.class", *results, subject]
    assert subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip() == expected


@pytest.mark.parametrize(
    "thrower, permitted", [("keeps", True), ("frees", True), ("calls", True), ("pairs", False), ("wakes", False)]
)
def test_an_unbalanced_method_does_not_excuse_what_another_throws(classes, thrower, permitted):
    thrown = f"throws java.lang.IllegalMonitorStateException at Mixed.{thrower}:-1"
    command = [built("tests/judge"), classes / "Mixed.class", "void", thrown, "other"]
    assert subprocess.check_output(command, text=True).strip() == ("unstructured-locking" if permitted else "differ")


def apart(value, ulps):
    return f"{value!r}d", f"{value + ulps * math.ulp(value)!r}d"


@pytest.mark.parametrize(
    "method, results, expected",
    [
        ("Math.tan", apart(1.5, 2), "math-accuracy"),
        ("Math.tan", apart(1.5, 3), "differ"),
        ("Math.atan2", apart(-0.3, 4), "math-accuracy"),
        ("Math.atan2", apart(-0.3, 5), "differ"),
        ("Math.sinh", apart(1e300, -5), "math-accuracy"),
        ("Math.sinh", apart(1e300, -6), "differ"),
        ("Math.exp", apart(0.0, 2), "math-accuracy"),
        ("Math.exp", apart(0.0, 3), "differ"),
        ("StrictMath.tan", apart(1.5, 1), "differ"),
        ("Math.sqrt", apart(1.5, 1), "differ"),
        ("Math.sin", ("0.0d", "-0.0d"), "differ"),
        ("Math.exp", ("1.7976931348623157e+308d", "Infinityd"), "differ"),
        ("Math.pow", ("1.0d", "NaNd"), "differ"),
        ("Math.log", ("0.0d", "throws java.lang.ArithmeticException"), "differ"),
    ],
)
def test_math_may_be_off_by_its_documented_ulps_and_no_more(classes, method, results, expected):
    command = [built("tests/judge"), classes / "Sound.class", *results, "vm", f"invokestatic java/lang/{method}"]
    assert subprocess.check_output(command, text=True).strip() == expected


def test_the_manual_gives_every_rule_with_its_citation():
    rules = re.findall(r'\{"([\w-]+)", "([^"]+)", GROUND', (ROOT / "harness/compare/permitted.c").read_text())
    documented = re.findall(
        r"^\| `([\w-]+)` \| ((?:J[VL]|java)[^|]+) \|", (ROOT / "docs/comparison.md").read_text(), re.M
    )
    assert rules and sorted(rules) == sorted(documented)
