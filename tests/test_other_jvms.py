"""Presets, several subjects at once, and JVMs that are not finished."""

import pytest
from handmade import ICONST_0, POP, RETURN, handmade
from harness_kit import ROOT, faulty, findings, run, script, summary


def fuzz(out, cases, *arguments, **options):
    run("fuzz", "--cases", cases, "--seed", 2, "--jobs", 1, "--out", out, *arguments, **options)
    return summary(out)


def test_the_interpreters_agree(tmp_path):
    subjects = [f"--subject={preset}" for preset in ("vm:plain", "hotspot:zero", "hotspot")]
    counts = fuzz(tmp_path, 300, "--oracle", "hotspot:int", *subjects)
    assert counts["verdicts"]["agree"] > 295
    assert "Zero" in counts["runs"][0]["jvms"][2]["version"]


@pytest.mark.parametrize("compiler", ["hotspot:c1", "hotspot:c2"])
def test_the_methods_of_a_compilers_cases_really_run_compiled(tmp_path, compiler):
    methods = fuzz(tmp_path, 30, "--subject", compiler)["compiled_methods"]
    assert methods["compiled"] > 30 and methods["still_compiled_after_their_calls"] > 0.9 * methods["compiled"]


def test_a_compilers_finding_holds_no_warnings_about_jvmdiffs_own_classes(tmp_path):
    case = ROOT / "corpus/5.4.6-method-selection/default-made-abstract-above-a-private"
    run("check", case, "--probes", 0, "--oracle", "hotspot:int", "--subject", "hotspot:c1", "--out", tmp_path, status=1)
    (record,) = findings(tmp_path).values()
    assert record["subject"]["log"] == ""


def test_a_finding_says_who_is_the_odd_one_out(tmp_path):
    (tmp_path / "T.class").write_bytes(handmade(ICONST_0 + POP + RETURN, max_stack=0))
    check = [
        "check",
        "T.class",
        "--probes",
        0,
        "--oracle",
        faulty("max_stack"),
        "--subject",
        "vm",
        "--subject",
        "hotspot",
    ]
    run(*check, "--out", "out", cwd=tmp_path, status=1)
    (record,) = findings(tmp_path / "out").values()
    assert record["odd_one_out"] == faulty("max_stack") and record["subjects"] == ["hotspot", "vm"]


GETTER = """
public super class {name} version 49:0 {{
  Field wide:I;
  Method "<init>":"()V" stack 2 locals 1 {{
    aload_0; invokespecial Method java/lang/Object."<init>":"()V"; aload_0; sipush 386; putfield Field wide:I; return;
  }}
  Method get:"()B" stack 1 locals 1 {{ aload_0; getfield Field wide:I; ireturn; }}
  public static Method run:"()I" stack 3 locals 0 {{
    new class {name}; dup; invokespecial Method "<init>":"()V";
    dup; invokevirtual Method get:"()B"; pop; {call} Method get:"()B"; ireturn;
  }}
}}
"""


def test_a_fault_that_probes_hide_is_one_finding_however_it_is_reached(assemble, tmp_path):
    """Zero does not narrow the result of a getter whose field is resolved, unless other code is in the getter."""
    for name, call in (("Virtual", "invokevirtual"), ("Special", "invokespecial")):
        (tmp_path / f"{name}.jasm").write_text(GETTER.format(name=name, call=call))
        classes = assemble(tmp_path / f"{name}.jasm", out=tmp_path / name)
        jvms = ["--oracle", "hotspot:int", "--subject", "hotspot:zero"]
        run("check", classes, "--probes", 0, *jvms, "--out", tmp_path / "out", status=1)
    (signature,) = findings(tmp_path / "out")
    assert signature.endswith("(getfield)")


def test_an_isolated_jvm_gets_a_class_path_and_a_main_class_and_no_more(tmp_path):
    subject = script(tmp_path / "plain", '[ "$1 $3 $#" = "-cp Main 3" ] && exec $JAVA "$@"')
    counts = fuzz(tmp_path / "out", 4, "--subject", subject, "--isolate", "--class-version", 49, "--without", "floats")
    assert counts["verdicts"] == {"agree": 4}
    assert counts["runs"][0]["command"].endswith("--seed 2 --class-version 49 --without floats")


def test_doctor_passes_our_own_vm():
    shown = run("doctor").stdout
    assert "  NO " not in shown and shown.endswith("jvmdiff fuzz --subject vm\n")


def test_doctor_names_what_is_broken_and_the_options_that_avoid_it():
    shown = run("doctor", "--subject", faulty("fadd=fsub"), status=1).stdout
    assert "NO   floats: wrong result of fadd" in shown and shown.endswith(" --without floats\n")


def test_doctor_says_why_a_jvm_cannot_be_tested_at_all(tmp_path):
    mute = script(tmp_path / "mute", "exit 0")
    assert "the line did not reach standard output" in run("doctor", "--subject", mute, status=2).stdout
