"""Each permitted rule covers what its citation allows, and no neighbour of that."""

import json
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
    static Method b:"(LSound;)V" stack 0 locals 1 {
        goto end; end: stack_frame_type full; locals_map class Missing; return;
    }
}
class FailsBothWays version 50:0 {
    static Method a:"()V" stack 0 locals 0 { goto end; end: return; }
    static Method b:"(LMissing;)LSound;" stack 1 locals 1 { aload_0; areturn; }
}
class ArrayAsMissing version 50:0 {
    static Method a:"()V" stack 0 locals 0 { goto end; end: return; }
    static Method b:"([LSound;)LMissing;" stack 1 locals 1 { aload_0; areturn; }
}
class InferredTwice version 50:0 {
    static Method a:"()V" stack 1 locals 0 { pop; return; }
    static Method b:"(LMissing;)Ljava/lang/Object;" stack 1 locals 1 {
        aload_0; ifnull other; aload_0; goto end;
        other: stack_frame_type same; ldc "";
        end: stack_frame_type stack1; stack_map class java/lang/Object; areturn;
    }
}
class BelowNoFrames extends NoFrames version 52:0 { }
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
    static Field g:I;
    static Method m:"()V" stack 1 locals 0 { iconst_1; putstatic Field f:I; return; }
    static Method reads:"()I" stack 1 locals 0 { getstatic Field f:I; ireturn; }
    static Method calls:"()I" stack 1 locals 0 { invokestatic Method reads:"()I"; ireturn; }
    static Method other:"()I" stack 1 locals 0 { getstatic Field g:I; ireturn; }
}
class Waits version 52:0 {
    Method finalize:"()V" stack 0 locals 1 { return; }
    static Method collects:"()I" stack 1 locals 0 { invokestatic Method java/lang/System.gc:"()V"; iconst_0; ireturn; }
    static Method waits:"()I" stack 2 locals 0 {
        invokestatic Method collects:"()I"; ldc class Waits; invokevirtual Method java/lang/Object.wait:"()V"; ireturn;
    }
}
class Chars version 49:0 {
    static Method split:"([CI)I" stack 2 locals 2 {
        aload_0; try t; iload 1; endtry t; caload; ireturn; catch t #0; athrow;
    }
    static Method whole:"([CI)I" stack 2 locals 2 {
        aload_0; try t; iload 1; caload; endtry t; ireturn; catch t #0; athrow;
    }
    static Method brief:"([CI)I" stack 2 locals 2 {
        aload_0; try t; iload_1; endtry t; caload; ireturn; catch t #0; athrow;
    }
}
class Jsr version 49:0 { static Method m:"()V" stack 1 locals 1 { jsr sub; return; sub: astore_0; ret 0; } }
class JsrLast version 49:0 { static Method m:"()V" stack 1 locals 1 { goto call; sub: pop; return; call: jsr sub; } }
interface Left version 52:0 { public Method m:"()V" stack 0 locals 1 { return; } }
interface Right version 52:0 { public Method m:"()V" stack 0 locals 1 { return; } }
interface Neither extends java/lang/Object implements Left, Right version 52:0 { public abstract Method m:"()V"; }
class Clash implements Left, Right version 52:0 { }
class Lacks implements Left, Neither version 52:0 { }
class Plain implements Left version 52:0 { }
class Hides implements Left version 52:0 { private Method m:"()V" stack 0 locals 1 { return; } }
class Heir extends Hides version 52:0 {
    static Method c:"(LHeir;)V" stack 1 locals 1 { aload_0; invokespecial Method Hides.m:"()V"; return; }
    static Method idle:"()V" stack 0 locals 0 { return; }
}
class OneStatic implements Left version 52:0 { static Method m:"()V" stack 0 locals 0 { return; } }
class TwoStatics extends OneStatic version 52:0 { static Method m:"()V" stack 0 locals 0 { return; } }
class Stranger extends Plain version 52:0 {
    static Method c:"(LStranger;)V" stack 1 locals 1 { aload_0; invokespecial Method Plain.m:"()V"; return; }
}
public class p/Narrow version 52:0 { Method m:"()V" stack 0 locals 1 { return; } }
public class p/Open extends p/Narrow version 52:0 { public Method m:"()V" stack 0 locals 1 { return; } }
class Old extends p/Open version 50:0 { public Method m:"()V" stack 0 locals 1 { return; } }
class Young extends p/Open version 51:0 { public Method m:"()V" stack 0 locals 1 { return; } }
class Again version 55:0 {
    static Method b:"BOOTSTRAP" stack 1 locals 3 { invokestatic Method m:"()I"; ireturn; }
    static Method simple:"BOOTSTRAP" stack 1 locals 3 { iconst_1; ireturn; }
    static Method m:"()I" stack 1 locals 0 { ldc Dynamic REF_invokeStatic:Again.b:"BOOTSTRAP":c:"I"; ireturn; }
    static Method once:"()I" stack 1 locals 0 { ldc Dynamic REF_invokeStatic:Again.simple:"BOOTSTRAP":c:"I"; ireturn; }
}
""".replace(
    "BOOTSTRAP", "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)I"
)
CALL_OFFSET = 7
BY_INTERFACE = 'invokeinterface InterfaceMethod Left.m:"()V", 1'
# Each is a method of the class Calls: the class of the object that it makes, and what it calls on that.
CALLS = {
    "clash": ("Clash", BY_INTERFACE),
    "clashVirtual": ("Clash", 'invokevirtual Method Clash.m:"()V"'),
    "lacks": ("Lacks", BY_INTERFACE),
    "plain": ("Plain", BY_INTERFACE),
    "hidden": ("Heir", BY_INTERFACE),
    "oneStatic": ("OneStatic", BY_INTERFACE),
    "twoStatics": ("TwoStatics", BY_INTERFACE),
    "old": ("Old", 'invokevirtual Method p/Narrow.m:"()V"'),
    "young": ("Young", 'invokevirtual Method p/Narrow.m:"()V"'),
}
CALLERS = "".join(
    f'static Method {name}:"()V" stack 2 locals 0 '
    f'{{ new class {made}; dup; invokespecial Method {made}."<init>":"()V"; {call}; return; }}\n'
    for name, (made, call) in CALLS.items()
)
# All the classes are one case. A row has the step, what the oracle and the subject throw in it, what kind of subject it
# is, and the rule or verdict.
DISPUTES = """
TwoDefects          VerifyError                   NoClassDefFoundError          vm          verification-order
TwoDefects          NoClassDefFoundError          VerifyError                   strict      verification-order
TwoDefects          VerifyError                   -                             other       differ
OneDefect           VerifyError                   NoClassDefFoundError          other       differ
FailsOver           NoClassDefFoundError          -                             vm          verification-order
FailsOver           ClassFormatError              -                             vm          differ
ArrayAsMissing      NoClassDefFoundError          VerifyError                   vm          verification-order
ArrayAsMissing      NoClassDefFoundError          -                             vm          differ
FailsBothWays       NoClassDefFoundError          -                             vm          differ
InferredTwice       NoClassDefFoundError          VerifyError                   vm          verification-order
InferredTwice       NoClassDefFoundError          -                             vm          differ
InferredTwice       VerifyError                   -                             vm          differ
TwoDefects          NoClassDefFoundError          -                             vm          differ
NoFrames            NoClassDefFoundError          -                             vm          differ
New                 -                             UnsupportedClassVersionError  older       newer-version
New                 -                             UnsupportedClassVersionError  other       differ
NoFrames            -                             VerifyError                   other       version-50-failover
BelowNoFrames       -                             VerifyError                   other       version-50-failover
NoFrames            -                             VerifyError                   vm          differ
NoFrames            -                             VerifyError                   strict      differ
NoFrames            VerifyError                   ClassFormatError              other       differ
OldInitialiser      -                             VerifyError                   other       differ
Sound               -                             VerifyError                   other       differ
Sound.m             -                             VerifyError                   other       differ
Keeps.m             IllegalMonitorStateException  -                             other       unstructured-locking
Keeps.m             IllegalMonitorStateException  -                             vm          differ
Pairs.m             -                             IllegalMonitorStateException  other       differ
Mixed.frees         IllegalMonitorStateException  -                             other       differ
Chars.split         -                             NullPointerException          vm          fused-caload
Chars.whole         -                             NullPointerException          vm          differ
Chars.brief         -                             NullPointerException          vm          differ
Waits.waits         -                             -                             other       late-finalizer
Waits.waits         -                             -                             vm          differ
Waits.waits         -                             NullPointerException          other       differ
Waits.collects      -                             -                             other       differ
Final.reads         -                             -                             hotspot:c2  changed-final-field
Final.calls         -                             -                             hotspot:c2  changed-final-field
Final.other         -                             -                             hotspot:c2  differ
Final.reads         -                             -                             other       differ
Final.reads         -                             VerifyError                   hotspot:c2  differ
program             -                             -                             hotspot:c2  differ
Jsr                 LinkageError                  -                             vm          refused-subroutine
Jsr                 -                             LinkageError                  other       differ
Jsr                 LinkageError                  ClassFormatError              other       differ
Jsr.m               LinkageError                  -                             vm          differ
Sound               LinkageError                  -                             other       differ
JsrLast             LinkageError                  -                             other       subroutine-at-end
JsrLast             LinkageError                  -                             vm          differ
FewLocals           ClassFormatError              VerifyError                   other       verification-error
FewLocals           ClassFormatError              VerifyError                   vm          differ
FewLocals           ClassFormatError              -                             other       differ
Twice               ClassFormatError              VerifyError                   other       differ
Calls.clash         AbstractMethodError           IncompatibleClassChangeError  other       default-conflict
program             AbstractMethodError           IncompatibleClassChangeError  other       default-conflict
Calls.clash         AbstractMethodError           IncompatibleClassChangeError  strict      differ
Calls.clash         IncompatibleClassChangeError  AbstractMethodError           other       differ
Calls.clash         AbstractMethodError           -                             other       differ
Calls.clashVirtual  AbstractMethodError           IncompatibleClassChangeError  other       differ
Calls.lacks         AbstractMethodError           IncompatibleClassChangeError  other       differ
Calls.plain         AbstractMethodError           IncompatibleClassChangeError  other       differ
Calls.hidden        AbstractMethodError           -                             other       hidden-default
Calls.oneStatic     AbstractMethodError           -                             other       hidden-default
Calls.oneStatic     AbstractMethodError           -                             vm          differ
Calls.twoStatics    AbstractMethodError           -                             vm          default-past-statics
Calls.twoStatics    -                             AbstractMethodError           vm          differ
Calls.twoStatics    AbstractMethodError           IllegalAccessError            vm          differ
Calls.hidden        AbstractMethodError           -                             vm          differ
Calls.hidden        -                             AbstractMethodError           other       differ
Calls.hidden        AbstractMethodError           IllegalAccessError            other       differ
Calls.lacks         AbstractMethodError           -                             other       differ
Heir.c              AbstractMethodError           -                             vm          private-super-call
Heir.c              -                             -                             vm          differ
Heir.idle           AbstractMethodError           -                             vm          differ
Stranger.c          AbstractMethodError           -                             vm          differ
Calls.old           -                             -                             other       narrowed-override
Calls.old           -                             -                             vm          differ
Calls.old           -                             AbstractMethodError           other       differ
Calls.young         -                             -                             other       differ
Sound.m             -                             -                             other       differ
program             -                             -                             other       differ
Again.m             BootstrapMethodError          -                             other       reentered-constant
Again.m             -                             Error                         other       reentered-constant
Again.m             BootstrapMethodError          -                             strict      differ
Again.m             -                             -                             other       differ
Again.once          BootstrapMethodError          -                             other       differ
Sound.m             StackOverflowError            -                             vm          stack
Sound.m             OutOfMemoryError              StackOverflowError            vm          heap
Sound.m             -                             OutOfMemoryError              vm          differ
Sound.m             -                             (memory)                      other       hang
Sound.m             (memory)                      -                             other       memory
Sound.m             OutOfMemoryError              (memory)                      other       heap
"""


@pytest.fixture(scope="module")
def classes(assemble, tmp_path_factory):
    folder = tmp_path_factory.mktemp("disputes")
    (folder / "All.jasm").write_text(f"{SOURCES} class Calls version 52:0 {{ {CALLERS} }}")
    return assemble(folder / "All.jasm", out=folder / "classes")


def judge(case, subject, place, *results):
    return subprocess.check_output([built("tests/judge"), case, subject, place, *results], text=True).strip()


def judge_instruction(case, subject, results, **divergence):
    return judge(case, subject, json.dumps(divergence | dict(zip(["oracle", "subject"], results))), *results)


def result_of(side, place, error):
    is_class = "." not in place and place != "program"
    if error == "-":
        return "loaded" if is_class else f"int {side}"
    return error if error.startswith("(") else f"{'link fails' if is_class else 'throws'} java.lang.{error}"


@pytest.mark.parametrize("dispute", DISPUTES.strip().splitlines(), ids=lambda line: " ".join(line.split()))
def test_a_dispute_gets_its_rule_or_is_a_difference(classes, dispute):
    place, *errors, subject, expected = dispute.split()
    results = [result_of(side, place, error) for side, error in enumerate(errors)]
    assert judge(classes, subject, place, *results) == expected


@pytest.mark.parametrize(
    "subject, thrown, expected",
    [
        ("other", "NullPointerException", "omitted-trace"),
        ("vm", "NullPointerException", "differ"),
        ("hotspot:c2", "NullPointerException", "differ"),
        ("other", "NullPointerException at Sound.m:2", "differ"),
        ("other", "ArithmeticException", "differ"),
    ],
)
def test_an_exception_may_lack_its_place_but_not_have_another(classes, subject, thrown, expected):
    placed = "throws java.lang.NullPointerException at Sound.m:1"
    assert judge(classes, subject, "Sound.m", placed, f"throws java.lang.{thrown}") == expected


def test_a_version_that_the_jvm_announces_may_not_be_refused(classes):
    refusal = "define fails java.lang.UnsupportedClassVersionError"
    assert judge(classes / "Sound.class", "older", "Sound", "loaded", refusal) == "differ"


@pytest.mark.parametrize(
    "subject, ending, expected",
    [("vm", "void", "oracle crash"), ("other", "(fatal error)", "oracle crash"), ("vm", "(signal)", "crash")],
)
def test_a_crash_of_the_oracle_does_not_excuse_another_jvms_own(classes, subject, ending, expected):
    assert judge(classes, subject, "Sound.m", "(fatal error)", ending) == expected


@pytest.mark.parametrize(
    "caller, receiver, oracle, entered, expected",
    [
        ("old", "Old", "goes on in p/Open.m()V at 0", "Old", "narrowed-override"),
        ("old", "Old", "goes on in p/Open.m()V at 0", "p/Narrow", "differ"),
        ("old", "Young", "goes on in p/Open.m()V at 0", "Young", "differ"),
        ("hidden", "Heir", "throws java.lang.AbstractMethodError", "Left", "hidden-default"),
        ("hidden", "Heir", "throws java.lang.AbstractMethodError", "Hides", "differ"),
    ],
)
def test_a_diverging_call_has_to_enter_what_the_specification_selects(
    classes, caller, receiver, oracle, entered, expected
):
    place = {"class": "Calls", "method": caller, "descriptor": "()V", "offset": CALL_OFFSET, "inputs": [receiver]}
    assert judge_instruction(classes, "other", [oracle, f"goes on in {entered}.m()V at 0"], **place) == expected


@pytest.mark.parametrize("offset, expected", [(0, "changed-final-field"), (3, "differ")])
def test_a_changed_final_field_excuses_only_the_instruction_that_reads_it(classes, offset, expected):
    place = {"class": "Final", "method": "reads", "descriptor": "()I", "offset": offset}
    assert judge_instruction(classes, "hotspot:c2", ["1", "0"], **place) == expected


@pytest.mark.parametrize(
    "thrower, permitted", [("keeps", True), ("frees", True), ("calls", True), ("pairs", False), ("wakes", False)]
)
def test_an_unbalanced_method_does_not_excuse_what_another_throws(classes, thrower, permitted):
    thrown = f"throws java.lang.IllegalMonitorStateException at Mixed.{thrower}:-1"
    verdict = judge(classes, "other", "program", "void", thrown)
    assert verdict == ("unstructured-locking" if permitted else "differ")


def beside(value, *steps):
    return [value + step * math.ulp(value) for step in steps]


# The exact tangent of 1.5 lies above the double nearest to it.
@pytest.mark.parametrize(
    "method, arguments, results, permitted",
    [
        ("Math.tan", [1.5], beside(math.tan(1.5), 0, 1), True),
        ("Math.tan", [1.5], beside(math.tan(1.5), 0, -1), False),
        ("Math.tan", [1.5], beside(math.tan(1.5), 2, 3), False),
        ("Math.atan2", [-1.0, 3.0], beside(math.atan2(-1, 3), -1, 1), True),
        ("Math.atan2", [-1.0, 3.0], beside(math.atan2(-1, 3), 0, 3), False),
        ("Math.sinh", [700.0], beside(math.sinh(700), -2, 2), True),
        ("Math.sinh", [700.0], beside(math.sinh(700), 0, 4), False),
        ("Math.exp", [-745.0], beside(0.0, 0, 1), True),
        ("Math.exp", [-745.0], [0.0, -0.0], False),
        ("Math.exp", [-math.inf], beside(0.0, 0, 1), False),
        ("Math.exp", [0.0], beside(1.0, 0, 1), False),
        ("Math.sin", [0.0], beside(0.0, 0, 1), False),
        ("Math.log", [1.0], beside(0.0, 0, 1), False),
        ("Math.log10", [1000.0], beside(3.0, 0, -1), False),
        ("Math.log10", [1001.0], beside(math.log10(1001), 0, -1), True),
        ("Math.atan", [math.inf], beside(math.pi / 2, 0, -1), False),
        ("Math.atan2", [0.0, -1.0], beside(math.pi, 0, -1), False),
        ("Math.tanh", [30.0], beside(1.0, 0, 1), False),
        ("Math.pow", [10.0, 22.0], beside(1e22, 0, 1), False),
        ("Math.pow", [10.0, 23.0], beside(1e23, 0, 1), True),
        ("Math.pow", [2.0, -3.0], beside(0.125, 0, 1), False),
        ("Math.pow", [0.3, 1.0], beside(0.3, 0, 1), False),
        ("Math.pow", [2.25, 0.5], beside(1.5, 0, 1), True),
        ("Math.pow", [1.5, 2.5], [1.5**2.5, math.nan], False),
        ("Math.hypot", [3.0, 0.0], beside(3.0, 0, 1), True),
        ("StrictMath.tan", [1.5], beside(math.tan(1.5), 0, 1), False),
        ("Math.sqrt", [2.0], beside(math.sqrt(2), 0, -1), False),
    ],
)
def test_math_may_be_off_by_its_documented_ulps_and_no_more(classes, method, arguments, results, permitted):
    call = {"cause": f"invokestatic java/lang/{method}", "inputs": [f"{json.dumps(each)}d" for each in arguments]}
    verdict = judge_instruction(classes, "vm", [f"{json.dumps(each)}d" for each in results], **call)
    assert verdict == ("math-accuracy" if permitted else "differ")


def test_the_manual_gives_every_rule_with_its_citation():
    rules = re.findall(r'\{"([\w-]+)", "([^"]+)", GROUND', (ROOT / "harness/compare/permitted.c").read_text())
    documented = re.findall(
        r"^\| `([\w-]+)` \| ((?:J[VL]|java)[^|]+) \|", (ROOT / "docs/comparison.md").read_text(), re.M
    )
    assert rules and sorted(rules) == sorted(documented)
