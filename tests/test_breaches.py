"""Each rule's mutator breaks that rule and no other, and its twin breaks none. HotSpot is the judge."""

import json
import subprocess

import pytest

SEEDS = 40
# Reaching it takes seconds and hundreds of megabytes, and it is this verifier's limit, not the specification's.
WITHOUT_MUTATOR = {"verify/too_complex"}


def run_breaches(build, *arguments):
    return subprocess.run([build / "tests/breaches", *arguments], check=True, capture_output=True, text=True).stdout


def verdict(report):
    """The phase that failed and the error's class, or None."""
    load, probe = (report["observed"].splitlines() + [""])[:2]
    if load != "loaded":
        phase, _, error = load.split()[:3]
        return phase, error
    if report["phase"] == "run" and probe != "void":
        return "run", probe.split()[1]
    return None


def expected(report):
    return (report["phase"], report["exception"].replace("/", ".")) if report["broken"] else None


def first_of_each_breach(reports):
    return list({(report["breach"], report["broken"]): report for report in reversed(reports)}.values())


@pytest.mark.parametrize("jvm", ["hotspot", "vm"])
def test_each_breach_fails_as_its_rule_says_and_each_twin_passes(build, jvm):
    reports = [json.loads(line) for line in run_breaches(build, jvm, str(SEEDS)).splitlines()]
    assert {report["rule"] for report in reports} == set(run_breaches(build).split()) - WITHOUT_MUTATOR
    assert first_of_each_breach([report for report in reports if verdict(report) != expected(report)]) == []

    checked = [report for report in reports if not report["rule"].startswith("link/")]
    misnamed = [r for r in checked if r["named"] != (r["rule"].split("/")[1] if r["broken"] else None)]
    assert first_of_each_breach(misnamed) == []
