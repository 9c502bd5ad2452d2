"""Whatever goes wrong around a campaign, its report is true, no finding is lost, and no process is left behind."""

import contextlib
import os
import random
import re
import resource
import signal
import time
from pathlib import Path

import pytest
from harness_kit import (
    Family,
    faulty,
    findings,
    finish,
    refusal,
    run,
    script,
    start,
    summary,
    wait_for,
)

# A stand-in for the runner that greets as it does. The script's last argument is the pipe for replies.
GREETING = r"""exec 3>"${@: -1}"; printf '61.0 Mock 1\n\fready\n' >&3"""
IS_RUNNER = '[ "$3" = jvmdiff.Runner ]'


@pytest.fixture
def family(tmp_path):
    family = Family(tmp_path)
    yield family
    wait_for(family.is_gone)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def busy_runners(family, program):
    """Those that have answered some cases."""
    busy = set()
    for pid, command in family.processes().items():
        with contextlib.suppress(OSError):
            writes = re.search(r"syscw: (\d+)", Path(f"/proc/{pid}/io").read_text())
            if program in command and "jvmdiff.Runner" in command and int(writes[1]) > 50:
                busy.add(pid)
    return busy


@pytest.mark.parametrize("blow, victim", [(signal.SIGKILL, "bin/java"), (signal.SIGSTOP, "jvmdiff-java")])
def test_a_jvm_that_is_killed_or_stopped_from_outside_is_replaced_and_blamed_on_no_case(family, out, victim, blow):
    campaign = start("fuzz", "--time", 3600, "--seed", 2, "--jobs", 1, "--out", out, env=family.environment)
    (first,) = wait_for(lambda: busy_runners(family, victim))
    os.kill(first, blow)
    wait_for(lambda: busy_runners(family, victim) - {first})
    campaign.send_signal(signal.SIGINT)
    finish(campaign, 0)
    assert summary(out)["findings"] == 0 and family.is_gone()


def test_noise_and_floods_on_a_jvms_own_streams_do_no_harm(family, out, tmp_path):
    noise = r"head -c 300000 /dev/urandom; printf '\n'; head -c 100000000 /dev/zero >&2"
    subject = script(tmp_path / "noisy", f'{noise}\nexec $JAVA -verbose:class "$@"')
    run("fuzz", "--cases", 200, "--seed", 2, "--jobs", 1, "--subject", subject, "--out", out, env=family.environment)
    assert summary(out)["verdicts"] == {"agree": 200}


@pytest.mark.parametrize(
    "answer",
    [r"printf 'garbage\fno tag\n' >&3; sleep 1000", "cat /dev/zero >&3", "exit 3"],
    ids=["garbage", "flood", "exit"],
)
def test_a_jvm_whose_runner_fails_gets_a_process_for_each_case(family, out, tmp_path, answer):
    subject = script(tmp_path / "half", f'if {IS_RUNNER}; then {GREETING}; {answer}; exit; fi\nexec $JAVA "$@"')
    ran = run("fuzz", "--cases", 3, "--seed", 2, "--subject", subject, "--out", out, env=family.environment)
    assert "cannot run case after case" in ran.stderr
    assert summary(out)["verdicts"] == {"agree": 3}


def test_a_jvm_that_never_answers_is_given_up(family, out, tmp_path):
    oracle = script(tmp_path / "mute", "sleep 1000 & sleep 1000")
    line = refusal("fuzz", "--oracle", oracle, "--timeout", 0.01, "--out", out, env=family.environment)
    assert "does not run a trivial class: it timed out" in line and family.is_gone()


def test_an_oracle_that_dies_for_good_ends_the_run_with_an_error(family, out, tmp_path):
    oracle = script(tmp_path / "mortal", '[ -e "$HERE/dead" ] && echo worn out >&2 && exit 7\nexec $JAVA "$@"')
    campaign = start(
        "fuzz", "--time", 3600, "--jobs", 1, "--seed", 2, "--oracle", oracle, "--out", out, env=family.environment
    )
    (runner,) = wait_for(lambda: busy_runners(family, "bin/java"))
    (tmp_path / "dead").touch()
    os.kill(runner, signal.SIGKILL)
    assert "no longer starts: it exited with status 7: worn out" in finish(campaign, 2).stderr
    assert (summary(out)["findings"], summary(out)["unfinished_runs"]) == (0, 1)


def test_kill_9_at_random_moments_loses_no_finding_and_a_later_run_adds_to_the_folder(family, out):
    moments = random.Random(9)
    arguments = ["fuzz", "--jobs", 1, "--out", out]
    for limit in ("max_stack", "max_locals"):
        campaign = start(*arguments, "--time", 3600, "--subject", faulty(limit), env=family.environment)
        announced = next(line for line in campaign.stdout if line.startswith("new finding"))
        time.sleep(moments.uniform(0, 0.3))
        campaign.kill()
        finish(campaign, -signal.SIGKILL)
        wait_for(family.is_gone)
        assert announced.split()[2].rstrip(":") in run("triage", out).stdout
    run(*arguments, "--cases", 50, "--subject", "hotspot")
    assert set(findings(out)) >= {"wrong check of max_stack", "wrong check of max_locals"}
    assert summary(out)["findings"] == len(findings(out)) and summary(out)["damaged_files"] == 0


def test_two_campaigns_share_a_folder_whose_name_has_spaces_and_accents(tmp_path):
    home = tmp_path / "día de pruebas 測試"
    home.mkdir()
    family, out = Family(home), home / "résultats ici"
    arguments = ["fuzz", "--cases", 300, "--seed", 1, "--jobs", 1, "--out", out]
    subjects = [script(home / f"ma jvm {i}", f'exec {faulty("max_stack")} "$@"') for i in range(2)]
    for campaign in [start(*arguments, "--subject", subject, env=family.environment) for subject in subjects]:
        finish(campaign, 1)
    assert (summary(out)["compared"], len(summary(out)["runs"])) == (600, 2)
    assert findings(out)["wrong check of max_stack"]["subjects"] == subjects
    assert family.is_gone()


def test_a_full_disk_is_reported_and_damages_nothing(family, out, tmp_path):
    """A limit on the size of files stands in for the disk: the report is the first to pass it."""
    arguments = ["fuzz", "--cases", 300, "--seed", 1, "--jobs", 1, "--subject", faulty("max_stack"), "--out", out]
    run(*arguments, status=1)
    before = {path: path.read_bytes() for path in (out / "report.html", *out.glob("findings/*/*/*.class"))}

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12000, 12000))

    assert "File too large" in refusal(*arguments, preexec_fn=fill_disk, env=family.environment)
    assert before == {path: path.read_bytes() for path in before}
    assert sorted(path.name for path in out.iterdir()) == [
        "findings",
        "junit.xml",
        "report.html",
        "runs",
        "summary.json",
    ]
    assert "max_stack" in run("triage", out).stdout
