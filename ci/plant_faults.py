#!/usr/bin/env python3
"""Plants mechanical faults in a scratch copy of the VM, one at a time, and counts those that a campaign catches.

Each fault first gets a short campaign of its own, which stops at the first finding. Those that survive share one
campaign of full length, and each counts as caught if it alone reproduces one of that campaign's findings. Likewise, a
miss is known to change behaviour if it alone fails a case of the conformance suite. The other misses are listed too,
as some of them may.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
JVMDIFF, LAUNCHER, LIBRARY = "bin/jvmdiff", "bin/jvmdiff-java", "lib/jvmdiff/libjvm.so"
GOAL = 0.95
SHORT_CAMPAIGN = 3000  # cases
BOOT_CPU_SECONDS = 3

REPLACEMENTS = {
    "flipped comparison": {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"},
    "off by one": {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "+ 1": "+ 2", "- 1": "- 0"},
}
NOT_CODE = re.compile(r"/\*.*?\*/|\"(?:\\.|[^\"\\])*\"|'(?:\\.|[^'\\])*'|^#[^\n]*|assert\([^;]*;", re.S | re.M)
OPERATOR = re.compile(r"(?<= )(==|!=|<=?|>=?)(?= )|(?<= )[+-] 1\b")
CHECK = re.compile(r"\bif \((?P<condition>[^;{]*?)\)\s+(\{\s+)?(return|goto|throw_|fail|reject)")

NO_START, CAUGHT, CAUGHT_LATER, MISSED, UNSEEN = "does not start", "caught", "caught later", "MISSED", "no change seen"


@dataclass(frozen=True)
class Fault:
    path: Path
    start: int
    end: int
    replacement: str
    kind: str
    source: str

    @property
    def line(self) -> int:
        return self.source.count("\n", 0, self.start)

    def apply(self, source: str) -> str:
        return source[: self.start] + self.replacement + source[self.end :]

    def __str__(self) -> str:
        return f"{self.path}:{self.line + 1}: {self.kind}: {self.apply(self.source).splitlines()[self.line].strip()}"


def faults_in(root: Path, path: Path) -> Iterator[Fault]:
    source = (root / path).read_text()
    code = NOT_CODE.sub(lambda match: " " * len(match[0]), source)
    for match in OPERATOR.finditer(code):
        for kind, replacements in REPLACEMENTS.items():
            if match[0] in replacements:
                yield Fault(path, *match.span(), replacements[match[0]], kind, source)
    for match in CHECK.finditer(code):
        start, end = match.span("condition")
        yield Fault(path, start, end, f"({source[start:end]}) && 0", "dropped check", source)


def shuffled_faults(root: Path, seed: int) -> Iterator[Fault]:
    """Takes the parts in turn. No two faults overlap or share a line, so that any can be planted together."""
    parts = []
    for row in (root / "ci/vm-parts.txt").read_text().splitlines():
        if not row.startswith("#"):
            _, folder, *left_out = row.split()
            paths = [path for path in sorted((root / folder).rglob("*.[ch]")) if path.stem not in left_out]
            parts.append([fault for path in paths for fault in faults_in(root, path.relative_to(root))])
            random.Random(seed).shuffle(parts[-1])
    taken: set[tuple[Path, int]] = set()
    for turn in zip(*parts):
        for fault in turn:
            last = fault.source.count("\n", 0, fault.end)
            lines = {(fault.path, line) for line in range(fault.line, last + 1)}
            if not lines & taken:
                taken |= lines
                yield fault


class Nursery:
    """A copy of the VM's source, in which each build starts from the sound one's objects."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for name in ("vm", "harness", "ci", "corpus"):
            shutil.copytree(ROOT / name, folder / name)
        shutil.copy(ROOT / "Makefile", folder)
        if (build := self._make()).returncode:
            sys.exit(f"plant_faults: the VM does not build:\n{build.stderr}")
        # The harness is always the sound one. It finds the VM beside its own executable.
        shutil.copy(ROOT / "build" / JVMDIFF, folder / "build" / JVMDIFF)
        self.sound = folder / "sound"
        (folder / "build").rename(self.sound)

    def _make(self) -> subprocess.CompletedProcess[str]:
        command = [
            "make",
            "-s",
            "-C",
            str(self.folder),
            "WARNINGS=-w",
            "CFLAGS=-O1 -DFEW_SEQUENCES=",
            f"build/{LAUNCHER}",
        ]
        return subprocess.run([*command, f"build/{LIBRARY}"], capture_output=True, text=True)

    def grow(self, faults: list[Fault]) -> Path | None:
        """Returns a VM with the faults, or None if they do not compile or change no machine code."""
        build = self.folder / "build"
        shutil.copytree(self.sound, build, ignore=shutil.ignore_patterns("fuzz", "check", "conform"))
        originals = {self.folder / fault.path: (fault.source, (self.folder / fault.path).stat()) for fault in faults}
        for fault in sorted(faults, key=lambda fault: -fault.start):
            (self.folder / fault.path).write_text(fault.apply((self.folder / fault.path).read_text()))
        differs = not self._make().returncode and (build / LIBRARY).read_bytes() != (self.sound / LIBRARY).read_bytes()
        for path, (source, status) in originals.items():
            path.write_text(source)
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        shutil.rmtree(build / "obj")
        vm = build.replace(tempfile.mkdtemp(dir=self.folder))
        return vm if differs else None


def fails(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True).returncode != 0


def starts(vm: Path) -> bool:
    return not fails("timeout", "-s", "KILL", "60", "prlimit", f"--cpu={BOOT_CPU_SECONDS}", vm / LAUNCHER, "-version")


def compare(vm: Path, command: str, *arguments: str | Path) -> list[str | Path]:
    return [vm / JVMDIFF, command, "--out", vm / command, "--subject", "vm", "--subject", "vm:plain", *arguments]


def campaign(vm: Path, options: argparse.Namespace, *arguments: str) -> list[str | Path]:
    return compare(vm, "fuzz", "--seed", str(options.seed), "--reduce-time", "0.1", *arguments, *options.fuzz_options)


def short_campaign_notices(vm: Path, options: argparse.Namespace) -> bool:
    command = campaign(vm, options, "--cases", str(SHORT_CAMPAIGN), "--time", options.time)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            if any(vm.glob("fuzz/findings/*/finding.json")):
                run.kill()
            time.sleep(0.1)
    return run.returncode != 0


def findings_of_full_campaign(vm: Path, options: argparse.Namespace) -> list[Path]:
    fails(*campaign(vm, options, *(["--cases", options.cases] if options.cases else ["--time", options.time])))
    return sorted(vm.glob("fuzz/findings/*/original"))


def failures_of_suite(vm: Path, only: list[str] | None = None) -> list[str]:
    """Runs all of it, or the named cases."""
    if only == []:
        return []
    filters = [word for name in only or [] for word in ("--only", name)]
    fails(vm / JVMDIFF, "conform", "--out", vm / "conform", *filters, vm.parent / "corpus")
    cases = ElementTree.parse(vm / "conform/junit.xml").iter("testcase")
    return [case.attrib["name"] for case in cases if case.find("failure") is not None]


def judge_survivors(
    nursery: Nursery, survivors: dict[Fault, Path], options: argparse.Namespace
) -> Iterator[tuple[Fault, str]]:
    together = nursery.grow(list(survivors))
    if not together:
        return
    found = findings_of_full_campaign(together, options)
    found = [case for case in found if not fails(*compare(nursery.sound, "check", case))]
    failures = failures_of_suite(together)
    failures = sorted(set(failures) - set(failures_of_suite(nursery.sound, failures)))
    for fault, vm in survivors.items():
        if found and fails(*compare(vm, "check", *found)):
            yield fault, CAUGHT_LATER
        else:
            yield fault, MISSED if set(failures_of_suite(vm, failures)) & set(failures) else UNSEEN


def judge(nursery: Nursery, options: argparse.Namespace) -> Iterator[tuple[Fault, str]]:
    survivors: dict[Fault, Path] = {}
    chosen = (fault for fault in shuffled_faults(nursery.folder, options.seed) if re.search(options.only, str(fault)))
    grown = ((fault, nursery.grow([fault])) for fault in chosen)
    for fault, vm in islice(((fault, vm) for fault, vm in grown if vm), options.count):
        if not starts(vm):
            yield fault, NO_START
        elif short_campaign_notices(vm, options):
            yield fault, CAUGHT
        else:
            survivors[fault] = vm
            print(f"{'survives':15}{fault}", file=sys.stderr, flush=True)
    yield from judge_survivors(nursery, survivors, options)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="faults to plant (default: 100)")
    parser.add_argument("--time", default="60", help="seconds for the full campaign (default: 60)")
    parser.add_argument("--cases", help="its length in cases instead, which suits a busy machine")
    parser.add_argument("--only", default="", metavar="REGEX", help="plant only faults whose printed line matches")
    parser.add_argument("--seed", type=int, default=1, help="chooses the faults and the cases (default: 1)")
    parser.add_argument("fuzz_options", nargs="*", help="after --, further options for jvmdiff fuzz")
    options = parser.parse_args()
    subprocess.run(["make", "-s", "-C", str(ROOT), "build/bin/jvmdiff"], check=True)
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="jvmdiff-faults-") as folder:
        nursery = Nursery(Path(folder))
        if short_campaign_notices(nursery.sound, options):
            sys.exit("plant_faults: the VM fails a campaign with no fault planted")
        for fault, verdict in judge(nursery, options):
            print(f"{verdict:15}{fault}", flush=True)
            verdicts[verdict] += 1
    caught = verdicts[NO_START] + verdicts[CAUGHT] + verdicts[CAUGHT_LATER]
    share = caught / max(caught + verdicts[MISSED], 1)
    print(", ".join(f"{verdict}: {count}" for verdict, count in verdicts.most_common()))
    print(f"caught {caught} of {verdicts.total()} faults, {share:.0%} of those that are known to change behaviour")
    return int(share < GOAL)


if __name__ == "__main__":
    sys.exit(main())
