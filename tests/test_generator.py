"""The seeded generator, judged by what HotSpot makes of its cases."""

import json
import re
import subprocess
from collections import Counter

import pytest
from conftest import ROOT, built

OPCODES = re.findall(r"^OPCODE\((\w+),", (ROOT / "vm/classfile/opcodes.def").read_text(), re.M)
WIDE_FORMS = [f"wide {kind}{action}" for kind in "ilfda" for action in ("load", "store")] + ["wide iinc", "wide ret"]
FEATURES = re.findall(r'^FEATURE\(\w+,\s*"([^"]+)"', (ROOT / "fuzz/gen/features.def").read_text(), re.M)
INEXACT_MATH = {"sin", "cos", "tan", "exp", "log", "log10", "pow"}


def survey(count, *jvms, mode="cases", first=0, version=0, without=""):
    command = [built("tests/survey"), mode, str(first), str(count), str(version), without, *jvms]
    cases = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
    # OpenJDK 17 crashes while it links a few valid hierarchies.
    cases = [case for case in cases if not (jvms and "update_inherited_vtable" in str(case["runs"][0]["log"]))]
    assert not [case["seed"] for case in cases if jvms and case["runs"][0]["ending"] != "finished"]
    return cases


def lines(case, jvm=0):
    return case["runs"][jvm]["text"].splitlines()


def call_lines(case):
    """The statics come last."""
    steps = lines(case)[: len(lines(case)) - case["statics"]]
    return [line for line in steps if line not in ("loaded", "skipped") and " fails " not in line]


def refusal(case):
    return next((line for line in lines(case) if line.startswith(("define fails", "link fails"))), None)


def test_a_seed_gives_the_same_bytes_whatever_came_before():
    hashes = [case["hash"] for case in survey(400, without="limits,quirks")]
    assert [case["hash"] for case in survey(200, first=200, without="limits,quirks")] == hashes[200:]
    assert len(set(hashes)) == len(hashes)


@pytest.mark.parametrize("first", [0, 10**6, 2**62])
def test_a_thousand_cases_hold_every_opcode_and_wide_form(first):
    cases = survey(1000, first=first)
    assert {name for case in cases for name in case["opcodes"]} == {*OPCODES, *WIDE_FORMS}
    assert {case["version"] for case in cases} == set(range(45, 62))
    for case in cases:
        assert set(case["unlisted"]) <= (INEXACT_MATH if case["change"] == "exact-math" else set()), case["seed"]


def test_valid_cases_link_end_and_mostly_return_on_hotspot():
    cases = survey(4000, "hotspot")
    assert not [case["seed"] for case in cases if re.search("StackOverflow|OutOfMemory", case["runs"][0]["text"])]
    valid = [case for case in cases if case["valid"]]
    assert not [case["seed"] for case in valid if refusal(case)]
    calls = Counter(line.startswith("throws") for case in valid for line in call_lines(case))
    assert 0.005 < calls[True] / calls.total() < 0.1


def test_every_opcode_is_executed_and_counting_changes_no_result():
    cases = [case for case in survey(1200, "hotspot", mode="census") if case["valid"]]
    assert {name for case in cases for name in case["census"]["executed"]} == set(OPCODES)
    for case in cases:
        assert not Counter(lines(case)) - Counter(case["census"]["text"].splitlines()), case["seed"]
        assert set(case["census"]["executed"]) <= {name.split()[-1] for name in case["opcodes"]}


@pytest.mark.parametrize(
    "feature, pattern",
    [
        ("longs", r"(wide )?(l(?!dc$|dc_w|ookup)|d(?!up)).*|.2[ld]"),
        ("floats", r"(wide )?(f|d(?!up)).*|.2[fd]"),
        ("shuffles", r"swap|dup2?_x[12]"),
        ("wide", r"wide.*|goto_w|jsr_w"),
        ("switches", r".*switch"),
        ("subroutines", r"jsr.*|(wide )?ret"),
        ("exceptions", r"athrow"),
        ("arrays", r".*array.*|.a(load|store)"),
        ("statics", r"...static"),
        ("objects", r"...field|invokeinterface"),
        ("interfaces", r"invokeinterface"),
        ("monitors", r"monitor.*"),
        ("invokedynamic", r"invokedynamic"),
    ],
)
def test_without_a_feature_its_opcodes_are_gone(feature, pattern):
    assert any(re.fullmatch(pattern, name) for name in OPCODES)
    found = {name for case in survey(1000, without=feature) for name in case["opcodes"]}
    assert not [name for name in found if re.fullmatch(pattern, name)]


@pytest.mark.parametrize("version, without", [(45, ""), (50, ""), (55, "longs,statics"), (61, ",".join(FEATURES))])
def test_one_class_version_and_few_features_still_give_valid_cases(version, without):
    cases = survey(300, "hotspot", version=version, without=without)
    assert {case["version"] for case in cases} == {version}
    assert not [case["seed"] for case in cases if case["valid"] and refusal(case)]


def test_cases_with_loaders_both_keep_and_break_loading_constraints():
    cases = [case for case in survey(1200, "hotspot", version=61) if "loaders" in case["features"]]
    results = [line for case in cases if case["valid"] for line in call_lines(case)]
    assert 0 < sum(line.startswith("throws java.lang.LinkageError") for line in results) < results.count("void")
    assert any(line.startswith("throws java.lang.NoClassDefFoundError") for line in results)
    assert not [line for line in results if re.match(r"throws java.lang.NoClassDefFoundError at \w+\.define", line)]


def test_blind_methods_fall_on_both_sides_of_the_verifier():
    cases = survey(3000, "hotspot", version=49, without="hierarchies,library,limits")
    for quirk in ("blind-assignment", "blind-subroutines"):
        refused = [refusal(case) is not None for case in cases if case["change"] == quirk]
        assert 0.15 < sum(refused) / len(refused) < 0.85, quirk


def test_a_case_that_waits_for_a_finalizer_sees_it_run(tmp_path):
    options = ["--seed", "1", "--count", "12", "--with", "collection", "--without", "limits,quirks"]
    subprocess.run([built("bin/jvmdiff"), "gen", *options, "--out", tmp_path], check=True)
    subprocess.run([built("bin/jvmdiff"), "conform", tmp_path, "--record"], check=True)
    waiting = [path.parent for path in tmp_path.glob("*/T0.class") if b"notifyAll" in path.read_bytes()]
    assert waiting and all("=> int 12345" in (case / "expected.txt").read_text() for case in waiting)
    subprocess.run([built("bin/jvmdiff"), "conform", tmp_path], check=True)


def test_with_puts_a_feature_in_every_case(tmp_path):
    command = [built("bin/jvmdiff"), "gen", "--seed", "1", "--count", "20", "--class-version", "61", "--out", tmp_path]
    subprocess.run([*command, "--with", "invokedynamic", "--without", "limits,quirks"], check=True)
    hosts = list(tmp_path.glob("*/T0.class"))
    assert len(hosts) == 20 and all(b"BootstrapMethods" in host.read_bytes() for host in hosts)
    both = subprocess.run([*command, "--with", "loops", "--without", "Loops"], capture_output=True, text=True)
    assert both.returncode == 2 and "both name loops" in both.stderr


def test_an_unknown_feature_is_named_beside_the_known_ones():
    run = subprocess.run([built("tests/survey"), "cases", "0", "1", "0", " Longs,jsr"], capture_output=True, text=True)
    assert "no feature 'jsr'" in run.stderr and "subroutines" in run.stderr


def test_limit_probes_in_a_campaign_lie_on_the_boundary():
    verdicts = {}
    for case in survey(4000, "hotspot", version=61, without="hierarchies,method-handles,quirks"):
        if case["change"]:
            verdicts.setdefault(case["change"], []).append(refusal(case) is None)
    for limit in ("max_stack", "max_locals"):
        assert all(verdicts[f"{limit}-exact"] + verdicts[f"{limit}-one-more"])
        # A need of 0 has nothing below it, and HotSpot ignores a table of generic types that stands alone.
        assert sum(verdicts[f"{limit}-one-less"]) < len(verdicts[f"{limit}-one-less"]) / 10


def test_probes_of_a_given_case_are_refused_below_the_need_and_change_nothing_above():
    seen = set()
    for case in survey(25, "hotspot", mode="probes", version=61, without="limits,quirks,hierarchies,calls"):
        for probe in case["probes"]:
            seen.add(probe["name"].split("-", 1)[1])
            if probe["name"].endswith(("one-more", "65535")):
                assert lines(probe) == lines(case)
            else:
                assert refusal(probe), probe
    assert seen == {"one-less", "one-more", "0", "below-arguments", "65535"}


def test_each_subtly_wrong_opcode_shows_within_a_few_thousand_cases():
    faults = [line for line in (ROOT / "tests/subtle-faults.txt").read_text().splitlines() if line[0] != "#"]
    rows = subprocess.check_output([built("tests/opcode_faults"), "0", "8000", *faults], text=True).splitlines()
    assert len(rows) == len(faults)
    assert not [row for row in rows if row.startswith("never")]


def test_compilers_agree_with_the_interpreter():
    """C2 has a fault with subroutines, which docs/differences.md shows."""
    for case in survey(120, "hotspot", "hotspot:c1", "hotspot:c2", without="subroutines"):
        assert lines(case, 1) == lines(case) == lines(case, 2), case["seed"]


def test_zero_differs_only_in_who_catches_a_return_with_a_monitor_held():
    # Zero also fails to narrow what a getter returns, which the corpus shows.
    cases = survey(2000, "hotspot", "hotspot:zero", without="narrowing")
    pairs = {(ours, zero) for case in cases for ours, zero in zip(lines(case), lines(case, 1)) if ours != zero}
    assert pairs and all("IllegalMonitorStateException" in zero for _, zero in pairs)
