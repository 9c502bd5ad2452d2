"""The editable model: it writes again what it reads, and HotSpot accepts the stack maps and limits that it computes."""

import json
import subprocess
import zipfile
from pathlib import Path

import pytest
from handmade import ATHROW, ICONST_0, IFEQ, NOP, POP, RETURN, handmade, jump

RHINO = Path("/usr/share/java/js.jar")
SHELL = "org.mozilla.javascript.tools.shell.Main"


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.class")}


@pytest.fixture(scope="module")
def rewrite(build):
    def run(mode, case, out):
        assert output(build / "tests/rewrite", mode, case, out) == ""
        return out

    return run


@pytest.fixture(scope="module")
def link_all(java, root):
    """HotSpot's verdict on each class of each folder or jar."""
    return lambda *places: output(
        java, "-XX:TieredStopAtLevel=1", root / "tests/java/LinkAll.java", *places
    ).splitlines()


def test_real_classes_keep_their_verdicts_when_rewritten_recomputed_or_renamed(rewrite, link_all, tmp_path):
    copies = [rewrite(mode, RHINO, tmp_path / mode) for mode in ("same", "recompute", "rename")]
    lines = link_all(RHINO, *copies)
    count = len(files_of(copies[0]))
    original, same, recomputed, renamed = (lines[at : at + count] for at in range(0, len(lines), count))
    assert count > 500 and all(line.endswith(" linked") for line in original)
    assert same == recomputed == original
    assert sorted(renamed) == sorted(line.replace(" ", "X ") for line in original)


def test_a_real_program_runs_as_before_with_every_stack_map_and_limit_recomputed(rewrite, java, tmp_path):
    with zipfile.ZipFile(RHINO) as jar:
        jar.extractall(tmp_path, [name for name in jar.namelist() if name.endswith(".properties")])
    script = "try { null.x } catch (e) { print(e, JSON.stringify('a1b22'.split(/\\d+/)), (0.1).toString(3)) }"
    expected = output(java, "-cp", RHINO, SHELL, "-e", script)
    assert "TypeError" in expected
    assert output(java, "-cp", rewrite("recompute", RHINO, tmp_path), SHELL, "-e", script) == expected


def test_recomputed_limits_are_exactly_what_the_code_needs(rewrite, jvmdiff, tmp_path):
    rewrite("recompute", "jrt:/java.base/java/util/concurrent/", tmp_path)
    methods = [json.loads(line) for line in output(jvmdiff, "frames", "--json", tmp_path).splitlines()]
    assert len(methods) > 3000
    assert [m for m in methods if (m["max_stack"], m["max_locals"]) != (m["needed_stack"], m["needed_locals"])] == []


def test_what_the_writer_wrote_reads_back_to_the_same_bytes(rewrite, tmp_path):
    once = rewrite("same", "jrt:/java.base/java/lang/", tmp_path / "once")
    assert len(files_of(once)) > 500
    assert files_of(rewrite("same", once, tmp_path / "twice")) == files_of(once)


def test_a_method_with_no_stack_map_gets_one_that_hotspot_accepts(rewrite, link_all, tmp_path):
    dead = POP + POP + ATHROW
    code = ICONST_0 + jump(IFEQ, 30000) + NOP * 29997 + RETURN + dead
    (tmp_path / "in").mkdir()
    (tmp_path / "in/T.class").write_bytes(handmade(code, version=61, max_stack=0))
    repaired = rewrite("recompute", tmp_path / "in", tmp_path / "out")
    kept = rewrite("same", tmp_path / "in", tmp_path / "same")
    assert link_all(kept, repaired) == ["T java.lang.VerifyError", "T linked"]


def test_the_reader_survives_damaged_classes_and_keeps_well_formed_ones_so(build):
    inputs, models = map(int, output(build / "tests/damaged_models", "0", "3000").split())
    assert inputs / 4 < models < inputs * 3 / 4
