"""`jvmdiff frames`, against ASM and against the limits that HotSpot accepts."""

import json
import subprocess
import zipfile

import pytest
from compare import HOTSPOT, our_verdicts, pack_case, random_methods, tried_classes, verdicts
from handmade import ATHROW, ICONST_0, IFEQ, ISTORE, NOP, POP, RETURN, handmade, jump, local, u2

JARS = [f"/usr/share/java/{name}.jar" for name in ("js", "junit4", "asmtools", "asm-all")]


@pytest.fixture
def frames(jvmdiff):
    return lambda *arguments: subprocess.run([jvmdiff, "frames", *arguments], capture_output=True, text=True)


@pytest.fixture
def frames_of(frames, tmp_path):
    def run(data, *options):
        (tmp_path / "T.class").write_bytes(data)
        return frames(*options, tmp_path / "T.class")

    return run


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_needed_limits_are_those_of_asm_also_when_the_declared_ones_are_inflated(frames, java, root, tmp_path):
    inflated = tmp_path / "inflated.jar"
    command = [java, "-XX:TieredStopAtLevel=1", "-cp", JARS[-1], root / "tests/java/AsmLimits.java", inflated, *JARS]
    expected = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert len(expected) > 10000
    for paths in (JARS, [inflated]):
        result = frames("--json", *paths)
        assert result.returncode == 0
        found = rows(result)
        assert [
            "{class} {method} {descriptor} {needed_stack} {needed_locals}".format(**row) for row in found
        ] == expected
    assert all(row["max_locals"] == row["needed_locals"] + 300 for row in found)


def test_hotspot_accepts_the_needed_limits_and_nothing_less(frames, tmp_path):
    """Random methods have subroutines, dead code, odd stack maps and debug tables."""
    stream = random_methods(seed=2, count=6000)
    valid = [
        data
        for (_, data), verdict in zip(tried_classes(stream), our_verdicts(stream))
        if verdict.outcome == "ok" and "TSub" not in verdict.requests and "TBase" not in verdict.requests
    ]
    with zipfile.ZipFile(tmp_path / "valid.jar", "w") as jar:
        for number, data in enumerate(valid):
            jar.writestr(f"{number}.class", data)
    probes = []
    for data, row in zip(valid, rows(frames("--json", tmp_path / "valid.jar")), strict=True):
        declared, stack, slots = u2(row["max_stack"], row["max_locals"], 0), row["needed_stack"], row["needed_locals"]
        if data.count(declared) == 1 and stack and slots:
            probes += [
                data.replace(declared, u2(*limits, 0))
                for limits in ((stack, slots), (stack - 1, slots), (stack, slots - 1))
            ]
    probed = random_methods(seed=2, count=0) + b"".join(pack_case([(b"T", data)], 1) for data in probes)
    accepted = [verdict.outcome == "ok" for verdict in verdicts([*HOTSPOT, "Verdicts"], probed)]
    assert accepted == [True, False, False] * (len(probes) // 3) and len(probes) > 1500


def test_json_line_has_the_documented_keys(frames_of):
    result = frames_of(handmade(ICONST_0 + local(ISTORE, 1) + RETURN), "--json")
    limits = {"max_stack": 4, "max_locals": 4, "needed_stack": 1, "needed_locals": 2}
    assert (result.returncode, rows(result)) == (0, [{"class": "T", "method": "m", "descriptor": "()V", **limits}])


@pytest.mark.parametrize(
    "data, message",
    [
        (handmade(ICONST_0 * 3 + RETURN, max_stack=1), "max_stack is 1, but iconst_0 at offset 1 needs 2"),
        (handmade(ICONST_0 + local(ISTORE, 9) + RETURN), "max_locals is 4, but istore 9 at offset 1 needs 10"),
        (
            handmade(RETURN + ATHROW, max_stack=0, handlers=[(0, 1, 1)]),
            "max_stack is 0, but the exception for the handler at offset 1 needs 1",
        ),
        (
            handmade(NOP + RETURN, 61, max_locals=0, stack_map=u2(1) + b"\xfc" + u2(1) + b"\0"),
            "max_locals is 0, but the stack map frame at offset 1 needs 1",
        ),
    ],
)
def test_limit_that_is_too_small_gives_status_1_and_names_its_user(frames_of, data, message):
    text, as_json = frames_of(data), frames_of(data, "--json")
    assert text.returncode == as_json.returncode == 1
    assert f"too small: {message}\n" in text.stdout
    assert [excess["message"] for excess in rows(as_json)[0]["too_small"]] == [message]


def test_class_that_the_jvm_would_not_even_define_is_reported(frames, corpus_classes):
    (folder,) = corpus_classes.glob("*/limits-max-locals-smaller-than-arguments")
    result = frames(folder)
    assert result.returncode == 1 and "max_locals is 1, but the arguments need 2" in result.stdout


def test_later_class_versions_are_read(frames_of):
    assert frames_of(handmade(RETURN, version=69)).returncode == 0


def test_image_is_read_by_module_package_or_class(frames):
    module, package, klass = (
        rows(frames("--json", f"jrt:/java.sql{rest}")) for rest in ("", "/java/sql", "/java/sql/Time")
    )
    assert {row["class"] for row in klass} == {"java/sql/Time"}
    assert package == [row for row in module if row["class"].startswith("java/sql/")] != module


def test_names_stay_text(frames_of):
    data = handmade(RETURN, name=b'a\x1b"\n\xed\xa0\x81\xed\xb0\x80')
    assert rows(frames_of(data, "--json"))[0]["method"] == 'a\x1b"\n\U00010400'
    assert "\x1b" not in frames_of(data).stdout


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("missing.jar", None, "missing.jar"),
        ("Cut.class", handmade(RETURN)[:-3], "Truncated class file"),
        ("Underflow.class", handmade(POP + RETURN), "T.m()V at offset 0 (pop): pops 1 from a stack of 0"),
        (
            "Growing.class",
            handmade(ICONST_0 * 2 + jump(IFEQ, -2) + RETURN),
            "with a stack of 1, and another path with 0",
        ),
        ("notes.txt", b"no archive, though long enough for one", "Not a zip archive"),
        ("Main.java", b"class Main {}", "Main.java is source; compile it"),
        ("jrt:/no.such.module", None, "holds no classes"),
    ],
)
def test_bad_input_gets_one_line_and_the_other_paths_are_still_read(frames, tmp_path, name, content, cause):
    path = name if name.startswith("jrt:") else tmp_path / name
    if content:
        path.write_bytes(content)
    result = frames("--json", path, "jrt:/java.sql/java/sql/Time")
    assert result.returncode == 2 and rows(result)
    assert len(result.stderr.splitlines()) == 1 and cause in result.stderr
