"""What the tests of the comparing commands share: running jvmdiff, reading its folders, and JVMs that misbehave."""

import fcntl
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

from conftest import JDK, ROOT, built

JAVA = JDK / "bin/java"
FAULTY_JAVA = ROOT / "ci/faulty-jvm/faulty-java"
# Flags that only make a short-lived JVM cheaper.
THRIFTY = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"
FLOOR_MOD = "irem=Math.floorMod.II.I"
THREE_FAULTS = {
    FLOOR_MOD: "wrong result of irem",
    "fcmpl=fcmpg": "wrong result of fcmpl",
    "max_stack": "wrong check of max_stack",
}
PROGRESS = re.compile(r"\d+ cases?, \d+ a second")
# Only a test that has gone wrong waits this long.
PATIENCE_SECONDS = 600


def faulty(*faults):
    """The command line of HotSpot with these bugs planted."""
    first, *others = faults
    agents = []
    if others:
        subprocess.run([FAULTY_JAVA, first, "-version"], check=True, capture_output=True)
        agents = [f"-javaagent:{fault_agent()}={fault}" for fault in others]
    return f"{shlex.join([str(FAULTY_JAVA), first, *agents])} {THRIFTY}"


def fault_agent():
    """The jar that faulty-java builds when it first runs."""
    return max(Path(os.environ["XDG_CACHE_HOME"], "faulty-jvm").glob("*.jar"), key=os.path.getmtime)


def start(*arguments, **options):
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([built("bin/jvmdiff"), *map(str, arguments)], **defaults | options)


def finish(process, status):
    stdout, stderr = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == status, f"{stdout}\n{stderr}"
    return subprocess.CompletedProcess(process.args, status, stdout, stderr)


def run(*arguments, status=0, **options):
    return finish(start(*arguments, **options), status)


def refusal(*arguments, **options):
    """The one line with which jvmdiff gives up."""
    lines = run(*arguments, status=2, **options).stderr.splitlines()
    (line,) = [line for line in lines if not PROGRESS.match(line)]
    assert line.startswith("jvmdiff: ")
    return line


def summary(out):
    return json.loads((out / "summary.json").read_text())


def findings(out):
    """Each finding's record, by its signature."""
    records = [json.loads(path.read_text()) for path in out.glob("findings/*/finding.json")]
    return {record["signature"]: record for record in records}


def folder_of(out, record):
    return out / "findings" / record["id"]


def reproduces(folder, subject):
    """Whether `java -cp repro Main` prints another result on the subject than on HotSpot."""
    commands = [[JAVA, *THRIFTY.split()], shlex.split(subject)]
    runs = [subprocess.run([*java, "-cp", "repro", "Main"], cwd=folder, capture_output=True) for java in commands]
    assert runs[0].returncode == 0 and runs[0].stdout, runs[0].stderr
    return runs[0].stdout != runs[1].stdout


def hunt(out, faults):
    """Fuzzes HotSpot with these faults, until there is a small finding for the signature of each."""
    campaign = start("fuzz", "--cases", 10000, "--seed", 1, "--jobs", 1, "--subject", faulty(*faults), "--out", out)

    def is_done():
        small = {signature for signature, record in findings(out).items() if record["min"]["instructions"] <= 10}
        return small >= set(faults.values()) or campaign.poll() is not None

    wait_for(is_done)
    campaign.send_signal(signal.SIGINT)
    finish(campaign, 1)


def copy_of_night(tmp_path_factory, target):
    """Copies the output of one campaign against THREE_FAULTS, which all tests and workers share."""
    base = tmp_path_factory.getbasetemp()
    night = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "night"
    with open(night.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (night / "summary.json").exists():
            # It runs to its end, so that how often each fault is met does not depend on the machine's speed.
            options = ["--cases", 300, "--seed", 1, "--jobs", 1, "--subject", faulty(*THREE_FAULTS), "--out", night]
            finish(start("fuzz", *options), 1)
    return shutil.copytree(night, target)


def script(path, body):
    """Writes a shell script that stands for a JVM. $JAVA is HotSpot, and $HERE the script's folder."""
    path.write_text(f'#!/bin/bash\nJAVA="{JAVA} {THRIFTY}"\nHERE={shlex.quote(str(path.parent))}\n{body}\n')
    path.chmod(0o755)
    return shlex.quote(str(path))


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Family:
    """The processes and scratch files of the runs that are given `environment`."""

    def __init__(self, folder):
        self.scratch = folder / "scratch"
        self.scratch.mkdir()
        self.environment = os.environ | {"TMPDIR": str(self.scratch)}

    def processes(self):
        """The command line of each, by its number."""
        found = {}
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if os.fsencode(f"TMPDIR={self.scratch}") in (process / "environ").read_bytes().split(b"\0"):
                    found[int(process.name)] = os.fsdecode((process / "cmdline").read_bytes())
            except OSError:
                continue
        return found

    def is_gone(self):
        return not self.processes() and not any(self.scratch.iterdir())
