#!/usr/bin/env python3
"""Plants mechanical faults in a scratch copy of the VM, one at a time, and counts those that a campaign catches.

A fault that a campaign misses is known to change behaviour if the conformance suite then fails. The other misses are
listed too, as some of them may.
"""

import argparse
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = "build/lib/jvmdiff/libjvm.so"
GOAL = 0.95

REPLACEMENTS = {
    "flipped comparison": {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"},
    "off by one": {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "+ 1": "+ 2", "- 1": "- 0"},
}
NOT_CODE = re.compile(r"/\*.*?\*/|\"(?:\\.|[^\"\\])*\"|'(?:\\.|[^'\\])*'|^#[^\n]*|assert\([^;]*;", re.S | re.M)
OPERATOR = re.compile(r"(?<= )(==|!=|<=?|>=?)(?= )|(?<= )[+-] 1\b")
CHECK = re.compile(r"\bif \((?P<condition>[^;{]*?)\)\s+(\{\s+)?(return|goto|throw_|fail|reject)")

CAUGHT, MISSED, UNSEEN = "caught", "MISSED", "no change seen"


@dataclass(frozen=True)
class Fault:
    path: Path
    start: int
    end: int
    replacement: str
    kind: str

    def apply(self, source: str) -> str:
        return source[: self.start] + self.replacement + source[self.end :]

    def describe(self, source: str) -> str:
        line = source.count("\n", 0, self.start)
        return f"{self.path}:{line + 1}: {self.kind}: {self.apply(source).splitlines()[line].strip()}"


def faults_in(path: Path) -> Iterator[Fault]:
    source = (ROOT / path).read_text()
    code = NOT_CODE.sub(lambda match: " " * len(match[0]), source)
    for match in OPERATOR.finditer(code):
        for kind, replacements in REPLACEMENTS.items():
            if match[0] in replacements:
                yield Fault(path, *match.span(), replacements[match[0]], kind)
    for match in CHECK.finditer(code):
        start, end = match.span("condition")
        yield Fault(path, start, end, f"({source[start:end]}) && 0", "dropped check")


def shuffled_faults(seed: int) -> Iterator[Fault]:
    """Takes the parts in turn."""
    parts = []
    for row in (ROOT / "ci/vm-parts.txt").read_text().splitlines():
        if not row.startswith("#"):
            _, folder, *left_out = row.split()
            paths = [path for path in sorted((ROOT / folder).rglob("*.[ch]")) if path.stem not in left_out]
            parts.append([fault for path in paths for fault in faults_in(path.relative_to(ROOT))])
            random.Random(seed).shuffle(parts[-1])
    for turn in zip(*parts):
        yield from turn


def build(scratch: Path) -> bytes | None:
    """Returns the library, or None if it does not compile."""
    command = ["make", "-s", "-C", str(scratch), "WARNINGS=-w", "CFLAGS=-O2", "build/bin/jvmdiff-java", LIBRARY]
    return None if subprocess.run(command, capture_output=True).returncode else (scratch / LIBRARY).read_bytes()


def campaign_notices(scratch: Path, options: argparse.Namespace) -> bool:
    """Stops at the first finding. A VM that no longer starts is noticed too."""
    out = scratch / "out"
    shutil.rmtree(out, ignore_errors=True)
    command = [str(scratch / "build/bin/jvmdiff"), "fuzz", "--out", str(out), "--time", str(options.time)]
    command += ["--seed", str(options.seed), "--subject", "vm", "--subject", "vm:plain", *options.fuzz_options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            if any(out.glob("findings/*/finding.json")):
                run.send_signal(signal.SIGKILL)
                return True
            time.sleep(0.1)
    return run.returncode != 0


def suite_notices(scratch: Path) -> bool:
    subject = scratch / "build/bin/jvmdiff-java"
    command = [str(ROOT / "build/bin/jvmdiff"), "conform", "--subject", str(subject)]
    return subprocess.run(command, capture_output=True).returncode != 0


def try_fault(scratch: Path, fault: Fault, sound: bytes, options: argparse.Namespace) -> str | None:
    """Returns None for a fault that does not compile, or compiles to the same code."""
    source = (ROOT / fault.path).read_text()
    (scratch / fault.path).write_text(fault.apply(source))
    try:
        if build(scratch) in (None, sound):
            return None
        verdict = CAUGHT if campaign_notices(scratch, options) else MISSED if suite_notices(scratch) else UNSEEN
        print(f"{verdict:15}{fault.describe(source)}", flush=True)
        return verdict
    finally:
        (scratch / fault.path).write_text(source)


def prepare(scratch: Path, options: argparse.Namespace) -> bytes:
    """The harness is the sound one. It finds the scratch VM beside its own executable."""
    for folder in ("vm", "ci"):
        shutil.copytree(ROOT / folder, scratch / folder)
    shutil.copy(ROOT / "Makefile", scratch)
    sound = build(scratch)
    if sound is None:
        sys.exit("plant_faults: the VM does not build")
    shutil.copy(ROOT / "build/bin/jvmdiff", scratch / "build/bin")
    if campaign_notices(scratch, options) or suite_notices(scratch):
        sys.exit("plant_faults: the VM fails a campaign or the conformance suite with no fault planted")
    return sound


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="faults to plant (default: 100)")
    parser.add_argument("--time", type=int, default=60, help="seconds for each campaign (default: 60)")
    parser.add_argument("--seed", type=int, default=1, help="chooses the faults and the cases (default: 1)")
    parser.add_argument("fuzz_options", nargs="*", help="after --, further options for jvmdiff fuzz")
    options = parser.parse_args()
    subprocess.run(["make", "-s", "-C", str(ROOT), "all"], check=True)
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="jvmdiff-faults-") as folder:
        sound = prepare(Path(folder), options)
        for fault in shuffled_faults(options.seed):
            if verdicts.total() == options.count:
                break
            if verdict := try_fault(Path(folder), fault, sound, options):
                verdicts[verdict] += 1
    changed = verdicts[CAUGHT] + verdicts[MISSED]
    share = verdicts[CAUGHT] / max(changed, 1)
    print(f"caught {verdicts[CAUGHT]} of {verdicts.total()} faults within {options.time} s each:", end=" ")
    print(f"{share:.0%} of the {changed} that are known to change behaviour")
    return int(share < GOAL)


if __name__ == "__main__":
    sys.exit(main())
