"""`jvmdiff conform` as a user meets it, with HotSpot and planted faults as the subjects."""

import json
import os
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

HOTSPOT = ["--subject", "hotspot"]
TABLE = """\
# A comment.
--- file T.jasm
public super class T version $version:0 {
  public static Method run:"()I" stack $stack locals 0 { $code; ireturn; }
}

--- defaults
stack = 2
seven = bipush 7

--- rows name | code
remainder | bipush -7; iconst_2; irem
negation  | $seven;
    ineg
limit     | $seven | stack = << 1 ~ 0 >> | version = 49 61
"""
PROGRAM = """\
public class Main {
    public static void main(String[] arguments) {
        int[] values = {-7, 2};
        System.out.print("quotient ");
        System.out.println(values[0] / values[1]);
        System.out.print("remainder ");
        System.out.println(values[0] % values[1]);
    }
}
"""


@pytest.fixture(scope="module")
def conform(jvmdiff):
    def run(*arguments, status=0, **options):
        done = subprocess.run([jvmdiff, "conform", "-j1", *arguments], capture_output=True, text=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def recorded(conform, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    (folder / "ints.table").write_text(TABLE)
    (folder / "division").mkdir()
    (folder / "division/Main.java").write_text(PROGRAM)
    conform(folder, "--record")
    return {path.relative_to(folder): path.read_text() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def cases(recorded, tmp_path):
    folder = tmp_path / "my cases é"
    for path, text in recorded.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


@pytest.fixture(scope="module")
def floor_mod(faulty_java):
    return shlex.join([str(faulty_java), "irem=Math.floorMod.II.I"])


def grades(out):
    return {result["case"]: result["grade"] for result in json.loads((out / "conform.json").read_text())["results"]}


def only_line(done):
    (line,) = done.stderr.splitlines()
    return line


def test_recording_writes_what_hotspot_does(cases):
    assert (cases / "division/expected.txt").read_text() == "quotient -3\nremainder -1\n"
    table = (cases / "ints.expected").read_text()
    assert "== remainder\nT => loaded\nT.run() => int -1\n== negation\nT => loaded\nT.run() => int -7\n" in table
    assert "== limit.v49.keeps\nT => loaded\n" in table
    assert "== limit.v61.breaks\nT => link fails java.lang.VerifyError\n" in table


def test_recording_some_rows_keeps_the_others(conform, cases):
    before = (cases / "ints.expected").read_text()
    (cases / "ints.expected").write_text(before.replace("int -7", "int 0").replace("int -1", "int 0"))
    conform(cases, "--record", "--only", "negation")
    assert (cases / "ints.expected").read_text() == before.replace("int -1", "int 0")


def test_jvms_stand_side_by_side_in_every_report(conform, cases, floor_mod, java, tmp_path):
    out = tmp_path / "out"
    done = conform(cases, *HOTSPOT, "--subject", floor_mod, "--out", out, status=1)
    assert f"failed: ints/remainder on {floor_mod}: expected 'T.run() => int -1', got 'T.run() => int 1'" in done.stdout
    total = next(line for line in (out / "conform.md").read_text().splitlines() if "All" in line)
    assert [cell.strip() for cell in total.split("|")[1:-1]] == ["All", "7", "7", "5, 2 failed"]
    tests = ElementTree.parse(out / "junit.xml").findall(".//testcase")
    failed = [(test.get("classname"), test.get("name")) for test in tests if test.find("failure") is not None]
    assert (len(tests), failed) == (14, [(floor_mod, "division"), (floor_mod, "ints/remainder")])
    again = subprocess.run(
        [java, "-cp", out / "conform-failures/ints/remainder", "Main"], capture_output=True, text=True
    )
    assert "int -1" in again.stdout


@pytest.mark.parametrize("names", [["A.jasm", "A.java"], ["division.java"], ["ints.java"]])
def test_two_cases_of_one_name_are_refused(conform, cases, names):
    for name in names:
        (cases / name).touch()
    assert f"{names[-1]} " in only_line(conform(cases, "--list", status=2))


def test_assembler_source_is_read_as_utf_8(conform, tmp_path):
    row = 'length | ldc "é漢😀"; invokevirtual Method java/lang/String.length:"()I"\n'
    (tmp_path / "text.table").write_text(TABLE + row, encoding="utf-8")
    conform(tmp_path, "--record", "--only", "length")
    assert (tmp_path / "text.expected").read_text().endswith("T.run() => int 4\n")


def test_known_failures_pass_and_must_keep_failing(conform, cases, floor_mod, tmp_path):
    conform(cases, "--subject", floor_mod, "--out", tmp_path, status=1)
    known = tmp_path / "known.txt"
    (tmp_path / "conform-failures.txt").rename(known)
    conform(cases, *HOTSPOT, "--subject", floor_mod, "--expectations", known)
    known.write_text("ints/remainder  # for every subject\n")
    assert "unexpected pass: ints/remainder" in conform(cases, *HOTSPOT, "--expectations", known, status=1).stdout
    known.write_text("format 1\nints/gone\n")
    assert "known.txt:2: 'ints/gone'" in only_line(conform(cases, *HOTSPOT, "--expectations", known, status=2))


def test_a_choice_covers_only_the_results_that_it_names(conform, cases, floor_mod, tmp_path):
    def graded(instead, *options):
        row = f"irem | choice = rounding is open | instead = int {instead}"
        (cases / "ints.table").write_text(TABLE.replace("irem", row))
        (cases / "division/choices.txt").write_text(f"remainder | rounding is open | remainder {instead}\n")
        status = int(instead != 1 or bool(options))
        conform(cases, "--subject", floor_mod, "--out", tmp_path, "--skip", "limit", *options, status=status)
        return grades(tmp_path)

    assert graded(1) == {"division": "choice", "ints/remainder": "choice", "ints/negation": "passed"}
    assert graded(2) == {"division": "failed", "ints/remainder": "failed", "ints/negation": "passed"}
    assert graded(1, "--strict")["ints/remainder"] == "failed"
    (cases / "division/choices.txt").write_text("remainder: rounding is open\n")
    assert "choices.txt:1: expected" in only_line(conform(cases, "--subject", floor_mod, "--only=division", status=2))


def test_a_live_oracle_needs_nothing_recorded(conform, cases, floor_mod):
    (cases / "ints.expected").unlink()
    assert "--record" in only_line(conform(cases, *HOTSPOT, status=2))
    conform(cases, *HOTSPOT, "--oracle", "hotspot:int", "--only", "ints/*")
    conform(cases, "--subject", floor_mod, "--oracle", "hotspot:int", "--only", "ints/*", status=1)


def test_beside_a_compiler_and_a_live_oracle_each_call_is_made_again(conform, cases, floor_mod, tmp_path):
    jvms = ["--oracle=hotspot:int", "--subject=hotspot:c1", "--subject", floor_mod]
    conform(cases, *jvms, "--only=ints/remainder", "--out", tmp_path, status=1)
    compiled, faulty = json.loads((tmp_path / "conform.json").read_text())["results"]
    assert (compiled["grade"], faulty["details"].count("but got 'T.run() => int 1'")) == ("passed", 2)


def test_a_case_that_never_ends_fails_alone(conform, cases, tmp_path):
    endless = "Top: stack_frame_type same; goto Top; stack_frame_type same; iconst_0"
    (cases / "ints.table").write_text(TABLE.replace("bipush -7; iconst_2; irem", endless))
    done = conform(cases, *HOTSPOT, "--only=ints", "--timeout=3", "--out", tmp_path, status=1)
    assert "failed: ints/remainder: it timed out" in done.stdout
    assert grades(tmp_path)["ints/negation"] == "passed"


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_as_editors_save_them_mean_the_same(conform, cases, newline):
    for path in (cases / "ints.table", cases / "ints.expected", cases / "division/expected.txt"):
        text = path.read_text() if path.suffix == ".txt" else path.read_text().replace("\n", "  \n \n")
        path.write_text("\ufeff" + text + "\n\n", newline=newline)
    assert "| All      | 7     | 7 " in conform(cases).stdout


def test_a_folder_of_class_files_with_their_output_is_a_case(conform, cases, assemble, floor_mod):
    assemble(cases / "division/Main.java", out=cases / "division")
    (cases / "division/Main.java").write_text("not Java")
    conform(cases / "division", *HOTSPOT)
    conform(cases / "division", "--subject", floor_mod, status=1)


def test_the_library_goes_only_into_cases_that_name_it(conform, tmp_path):
    sources = {
        "case-lib/Seven.java": "public class Seven { public static int get() { return 7; } }",
        "with/A.java": "public class A { public static int run() { return Seven.get(); } }",
        "without/A.java": "public class A { public static int Seventeen() { return 17; } }",
    }
    for name, text in sources.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    conform(tmp_path, "--record")
    assert "A.run() => int 7" in (tmp_path / "with/expected.txt").read_text()
    assert "Seven =>" not in (tmp_path / "without/expected.txt").read_text()


def test_a_damaged_cache_is_made_again(conform, cases, tmp_path):
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    conform(cases, *HOTSPOT, "--only=ints", env=environment)
    entries = {path: path.read_bytes() for path in (tmp_path / "cache").rglob("*") if path.is_file()}
    assert len(entries) == 6
    for number, (path, data) in enumerate(entries.items()):
        path.write_bytes(data[: number * 7] if number % 2 else data.replace(b"run", b"ruin"))
    conform(cases, *HOTSPOT, "--only=ints", env=environment)
    assert {path: path.read_bytes() for path in entries} == entries


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("$seven;", "$eight;", "ints.table:13: $eight has no value"),
        ("seven = bipush 7", "seven = $seven", "ints.table:13: $seven stands for itself"),
        ("| stack =", "| stak =", "ints.table:15: no file uses $stak"),
        ("negation ", "remainder", "ints.table:13: there is a case remainder already"),
        ("negation ", "../up", "ints.table:13: a name is"),
        ("--- defaults", "--- defualts", "ints.table:7: expected --- file NAME"),
        (TABLE, "# Nothing yet.", "ints.table has no rows"),
        ("irem", "ierm", "ints/remainder does not compile: T.jasm"),
        (
            "seven = bipush 7",
            "\n".join(f"{a} = {f'${b} ' * 99}" for a, b in zip(["seven", *"abcd"], "abcde")) + "\ne =",
            "4 MB",
        ),
    ],
)
def test_a_mistake_in_a_table_is_named_with_its_line(conform, cases, old, new, message):
    (cases / "ints.table").write_text(TABLE.replace(old, new))
    assert message in only_line(conform(cases, *HOTSPOT, status=2))


def test_a_run_without_cases_is_no_success(conform, tmp_path):
    assert "no case matches" in only_line(conform(*HOTSPOT, "--only=absent", status=2))
    assert "holds no cases" in only_line(conform(tmp_path, *HOTSPOT, status=2))
    assert "absent" in only_line(conform(tmp_path / "absent", *HOTSPOT, status=2))


PIECES = [
    "\n",
    "\n  ",
    "|",
    "=",
    "$",
    "${",
    "}",
    "$$",
    "$stack",
    "<< ",
    " ~ ",
    " >>",
    "--- rows ",
    "\n--- file ",
    "\0",
    "é",
]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, len(TABLE)), st.integers(0, 8), st.sampled_from(PIECES)), max_size=6))
def test_any_table_is_listed_or_refused_in_one_line(jvmdiff, tmp_path, edits):
    text = TABLE
    for at, cut, piece in edits:
        text = piece.join([text[:at], text[at:][cut:]])
    (tmp_path / "any.table").write_text(text)
    done = subprocess.run([jvmdiff, "conform", "--list", tmp_path], capture_output=True, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) in [(0, 0), (2, 1)]
    assert len(set(done.stdout.splitlines())) == len(done.stdout.splitlines())


def test_the_pytest_plugin_gives_each_case_its_own_result(jvmdiff, root, cases, floor_mod, tmp_path):
    (tmp_path / "known.txt").write_text("division\nints/negation\n")
    (tmp_path / "test_jvm.py").write_text(
        "import pytest\n"
        f"@pytest.mark.jvmdiff({cases.name!r}, subjects=[{floor_mod!r}], expectations='known.txt')\n"
        "def test_conforms(jvm_case): jvm_case.check()\n"
    )
    command = [sys.executable, "-m", "pytest", "-ppytest_jvmdiff", f"--jvmdiff={jvmdiff}", "-n2", "-k", "not v49"]
    environment = {**os.environ, "PYTHONPATH": str(root / "harness/pytest")}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "2 failed, 2 passed, 1 xfailed" in done.stdout
    assert "got 'T.run() => int 1'" in done.stdout and "no longer fails" in done.stdout


def test_the_suite_fails_on_every_planted_fault(conform, root, faulty_java, tmp_path):
    faults = [
        shlex.join([str(faulty_java), fault]) for fault in (root / "ci/faulty-jvm/faults.txt").read_text().split()
    ]
    tables = ["6.5*/arithmetic/*", "6.5*/array-elements/*", "2.6*/rules/*", "2.10*/handlers/*"]
    options = [*(f"--subject={fault}" for fault in faults), *(f"--only={table}" for table in tables)]
    conform(*options, "--out", tmp_path, status=1)
    results = json.loads((tmp_path / "conform.json").read_text())["results"]
    assert {result["subject"] for result in results if result["grade"] == "failed"} == set(faults)
