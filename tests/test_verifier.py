"""The parser and the flow engine against HotSpot. ci/verdicts/compare.py is the long form of these comparisons."""

import re
from pathlib import Path

import pytest
from compare import compare, compare_jar, jar_mutants, mutants, our_verdicts, pack_case, random_methods, run
from handmade import ACONST_NULL, ALOAD, ANNOTATIONS, ASTORE, ATHROW, DEPRECATED, GOTO_W, ICONST_0, IFEQ, ISTORE, JSR
from handmade import NAME, NOP, OBJECT, POP, RET, RETURN, THIS, handmade, jump, local, u2

JUNIT = Path("/usr/share/java/junit4.jar")
SUPER_CALL = 'aload_0; invokespecial Method java/lang/Object."<init>":"()V";'
THROW = "aconst_null; athrow;"
EMPTY_SWITCH = "L: stack_frame_type same; iconst_0; lookupswitch { default: L };"
# Name: version, method, code, the rule that it breaks. HotSpot has to agree on each.
EDGES = {
    "StoresThisEarly49": (
        49,
        '"<init>"',
        f'aload_0; aload_0; putfield self:"Ljava/lang/Object;"; {SUPER_CALL} return;',
        "",
    ),
    "StoresThisEarly51": (
        51,
        '"<init>"',
        f'aload_0; aload_0; putfield self:"Ljava/lang/Object;"; {SUPER_CALL} return;',
        "uninitialized_use",
    ),
    "FailedSuperSharesSubroutine": (
        49,
        '"<init>"',
        f"jsr S; try t; {SUPER_CALL} endtry t; return; catch t #0; pop; jsr S; {THROW}; S: astore_1; ret 1;",
        "this_initialized",
    ),
    "EndsInEmptySwitch50": (50, "m", EMPTY_SWITCH, ""),
    "EndsInEmptySwitch51": (51, "m", EMPTY_SWITCH, "empty_switch_at_end"),
    "EndsInDeadJsr": (49, "m", "return; S: astore_1; ret 1; jsr S;", "subroutine_at_end"),
    "SubroutineFailsOver": (50, "m", "jsr S; return; S: astore_1; ret 1;", ""),
    "Subroutine51": (51, "m", "jsr S; return; S: astore_1; ret 1;", "instruction_version"),
    "ReturnsTwice": (
        49,
        "m",
        "jsr S; return; S: astore_1; iconst_0; ifeq L; ret 1; L: ret 1;",
        "subroutine_single_ret",
    ),
    "SubroutineBreaksLong": (49, "m", "lconst_0; lstore_2; jsr S; lload_2; return; S: astore_3; ret 3;", "local_type"),
    "SubroutineKeepsLong": (49, "m", "lconst_0; lstore_2; jsr S; lload_2; return; S: astore_1; ret 1;", ""),
    "NeedsMissingClass": (61, "m", 'getstatic s:"LGone;"; athrow;', "missing_class"),
}


def stream_of(*classes):
    return pack_case([], 0) + b"".join(pack_case([entry], 1) for entry in classes)


def verdict_on(data):
    return our_verdicts(stream_of((b"T", data)))[0]


@pytest.fixture(scope="module")
def methods():
    return random_methods(seed=1, count=12000)


def test_random_methods_and_mutants_get_hotspots_verdict_and_load_the_same_classes(methods, build):
    results = [compare(stream) for stream in (methods, mutants(methods, 1, 12000), jar_mutants(JUNIT, 1, 12000))]
    assert [result.differences[:3] for result in results] == [[], [], []]
    assert all(result.outcomes["ok"] > 1000 and result.outcomes["not compared"] < 1000 for result in results)
    rules = set(run([build / "tests/verdicts", "rules"]).decode().splitlines())
    assert len(rules.difference(*(result.rules for result in results))) < len(rules) / 8


def test_real_classes_get_hotspots_verdict():
    result = compare_jar(Path("/usr/share/java/js.jar"))
    assert result.differences == [] and result.outcomes["ok"] > 500


def test_edges_of_the_two_verifiers(assemble, tmp_path):
    for name, (version, method, code, _) in EDGES.items():
        members = f'Field self:"Ljava/lang/Object;"; Method {method}:"()V" stack 4 locals 4 {{ {code} }}'
        (tmp_path / f"{name}.jasm").write_text(f"super class {name} version {version}:0 {{ {members} }}")
    classes = assemble(tmp_path, out=tmp_path / "classes")
    stream = stream_of(*((name.encode(), (classes / f"{name}.class").read_bytes()) for name in EDGES))
    assert dict(zip(EDGES, (verdict.rule for verdict in our_verdicts(stream)))) == {
        name: edge[3] for name, edge in EDGES.items()
    }
    assert compare(stream).differences == []


def test_every_prefix_of_a_class_and_every_opcode_get_hotspots_verdict():
    whole = handmade(
        NOP + RETURN + ATHROW, version=61, handlers=[(0, 1, 2)], stack_map=u2(1) + b"\x42\x07" + u2(OBJECT)
    )
    variants = [whole[:length] for length in range(len(whole) + 1)] + [whole[:8] + u2(0) + whole[10:]]
    for version in (49, 50, 61):
        for opcode in range(256):
            for handler in (2, 3, 4):  # shows how long an unknown opcode is taken to be
                code = NOP + bytes([opcode]) + NOP * 4 + RETURN
                variants.append(handmade(code, version, handlers=[(0, 1, handler)]))
    assert compare(stream_of(*((b"T", data) for data in variants))).differences == []


def test_verify_error_names_method_offset_rule_and_frame():
    verdict = verdict_on(handmade(ICONST_0 + local(ISTORE, 1) + ACONST_NULL + local(ALOAD, 1) + RETURN, version=61))
    assert verdict.outcome == "link VerifyError"
    assert verdict.message.split("\\n") == [
        "T.m()V at offset 4 (aload): needs a reference, but finds int [rule local_type, JVMS 4.9.2]",
        "  locals: [top, int]",
        "  stack: [null]",
    ]


def test_no_reference_goes_stale_on_any_path_through_a_method(methods, build):
    steps, steps_in_subroutines = map(int, run([build / "tests/slot_kinds"], methods).split())
    assert steps > 100000 and steps_in_subroutines > 10000


def shifting_loop(count):
    """Each pass round the loop widens one more local."""
    body = b"".join(local(ALOAD, index + 1) + local(ASTORE, index) for index in range(count))
    body += bytes([0x12, THIS]) + local(ASTORE, count)
    start = b"".join(ACONST_NULL + local(ASTORE, index) for index in range(count + 1))
    return handmade(start + body + jump(GOTO_W, -len(body)), max_locals=65535)


def many_handlers(version):
    code = (ICONST_0 + local(ISTORE, 0) + ACONST_NULL + local(ASTORE, 0)) * 10000 + RETURN
    stack_map = u2(1) + b"\xf7" + u2(len(code)) + b"\x07" + u2(OBJECT)
    return handmade(code + POP + RETURN, version, handlers=[(0, len(code), len(code))] * 65000, stack_map=stack_map)


@pytest.mark.parametrize("make", [lambda: shifting_loop(4800), lambda: many_handlers(49), lambda: many_handlers(61)])
def test_method_built_to_be_slow_is_refused_at_the_stated_limit(make):
    verdict = verdict_on(make())
    assert (verdict.outcome, verdict.rule) == ("link OutOfMemoryError", "too_complex")


LARGE = {
    "shifting loop": lambda: shifting_loop(200),
    "branches over 65535 locals": lambda: handmade(
        ICONST_0 + local(ISTORE, 65534) + (ICONST_0 + jump(IFEQ, 3)) * 16000 + RETURN, max_locals=65535
    ),
    "branches over a deep stack": lambda: handmade(
        ICONST_0 * 30000 + (ICONST_0 + jump(IFEQ, 3)) * 8000 + RETURN, max_stack=65535
    ),
    "nested subroutines": lambda: handmade(
        jump(JSR, 4)
        + RETURN
        + b"".join(local(ASTORE, index) + jump(JSR, 7) + local(RET, index) for index in range(256, 4256))
        + local(ASTORE, 0)
        + local(RET, 0),
        max_locals=65535,
    ),
    "many large frames": lambda: handmade(
        NOP * 30000 + RETURN,
        61,
        max_locals=65535,
        stack_map=u2(30000) + b"\xff" + u2(0, 60000) + bytes(60000 + 2 + 29999),
    ),
}


@pytest.mark.parametrize("name", LARGE)
def test_large_valid_method_verifies(name):
    assert verdict_on(LARGE[name]()).outcome == "ok"


@pytest.mark.parametrize("depth, answer", [(256, b"deprecated"), (1000000, b"not deprecated")])
def test_search_of_annotations_ends_at_a_depth_of_256(build, depth, answer):
    deep = u2(NAME, 1, NAME) + (b"[" + u2(1)) * depth + b"I" + u2(0)
    data = handmade(RETURN, attributes=[(ANNOTATIONS, u2(2) + deep + u2(DEPRECATED, 0))])
    assert run([build / "tests/disassemble"], stream_of((b"T", data))).splitlines()[-1] == answer


def test_disassembly_has_the_offsets_and_instructions_of_javap(build, jdk):
    names = [b"java/math/BigDecimal", b"java/util/regex/Pattern", b"java/lang/FdLibm$Pow"]
    ours = run([build / "tests/disassemble"], pack_case([(name, b"") for name in names], len(names)))
    theirs = run([jdk / "bin/javap", "-J-XX:TieredStopAtLevel=1", "-c", "-p", *names])
    instruction = rb"(?m)^ +(\d+):? +(?:wide )?([a-z][a-z_0-9]*?)(?:_w)?(?: +(-?\d+)(?:,? +(-?\d+))?$| |$)"
    listed = [
        [row if not row[1].startswith((b"ldc", b"newarray")) else row[:2] for row in re.findall(instruction, text)]
        for text in (ours, theirs)
    ]
    assert listed[0] == listed[1] and len(listed[0]) > 10000
