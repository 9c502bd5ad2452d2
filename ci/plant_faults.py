#!/usr/bin/env python3
"""Plants mechanical faults in a scratch copy of the VM, one at a time, and counts those that a campaign catches.

Each campaign stops at its first finding. A fault that it misses is known to change behaviour if the conformance suite
then fails in either mode, or a program of tests/java/library prints something else, be it only a message. The other
misses are listed too, as some of them may.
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

ROOT = Path(__file__).resolve().parent.parent
JVMDIFF, LAUNCHER, LIBRARY = "bin/jvmdiff", "bin/jvmdiff-java", "lib/jvmdiff/libjvm.so"
GOAL = 0.95
BOOT_CPU_SECONDS, PROGRAM_CPU_SECONDS = 3, 20
ASM = "/usr/share/java/asm.jar"
SUBJECTS = ["--subject", "vm", "--subject", "vm:plain"]

REPLACEMENTS = {
    "flipped comparison": {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"},
    "off by one": {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "+ 1": "+ 2", "- 1": "- 0"},
}
NOT_CODE = re.compile(r"/\*.*?\*/|\"(?:\\.|[^\"\\])*\"|'(?:\\.|[^'\\])*'|^#[^\n]*|assert\([^;]*;", re.S | re.M)
OPERATOR = re.compile(r"(?<= )(==|!=|<=?|>=?)(?= )|(?<= )[+-] 1\b")
CHECK = re.compile(r"\bif \((?P<condition>[^;{]*?)\)\s+(\{\s+)?(return|goto|throw_|fail|reject)")

NO_START, CAUGHT, UNSEEN = "does not start", "caught", "no change seen"
FAILS_SUITE, FAILS_PROGRAM = "MISSED (suite)", "MISSED (tests)"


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
    """Takes the parts in turn. No two faults share a line."""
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

    def grow(self, fault: Fault) -> Path | None:
        """Returns a VM with the fault, or None if that does not compile or changes no machine code."""
        build, path = self.folder / "build", self.folder / fault.path
        shutil.rmtree(build, ignore_errors=True)
        shutil.copytree(self.sound, build)
        status = path.stat()
        path.write_text(fault.apply(fault.source))
        differs = not self._make().returncode and (build / LIBRARY).read_bytes() != (self.sound / LIBRARY).read_bytes()
        path.write_text(fault.source)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        return build if differs else None


def launch(vm: Path, cpu_seconds: int, *arguments: str | Path) -> tuple[int, bytes]:
    limits = ["timeout", "-s", "KILL", "60", "prlimit", f"--cpu={cpu_seconds}", "--core=0"]
    run = subprocess.run([*limits, vm / LAUNCHER, *arguments], capture_output=True)
    return run.returncode, run.stdout


class Programs:
    """The tests of linking and of the class library, with what they print on the sound VM."""

    def __init__(self, sound: Path) -> None:
        sources = sorted((ROOT / "tests/java/library").glob("*.java"))
        classes = sound.parent / "programs"
        javac = ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-cp", ASM, "-d", str(classes)]
        subprocess.run([sound / LAUNCHER, *javac, *sources], check=True, capture_output=True)
        self.options = ["-Djava.awt.headless=true", "-cp", f"{classes}:{ASM}"]
        self.results = {path.stem: self._run(sound, path.stem) for path in sources if " main(" in path.read_text()}

    def _run(self, vm: Path, name: str) -> tuple[int, bytes]:
        return launch(vm, PROGRAM_CPU_SECONDS, *self.options, name)

    def notice(self, vm: Path) -> bool:
        return any(self._run(vm, name) != result for name, result in self.results.items())


def campaign_notices(vm: Path, options: argparse.Namespace) -> bool:
    out = Path(tempfile.mkdtemp(dir=vm.parent))
    command = [str(vm / JVMDIFF), "fuzz", "--out", str(out), *SUBJECTS]
    command += ["--seed", str(options.seed), "--reduce-time", "0.1"]
    command += ["--cases", options.cases] if options.cases else ["--time", options.time]
    with subprocess.Popen(command + options.fuzz_options, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            if any(out.glob("findings/*/finding.json")):
                run.kill()
            time.sleep(0.1)
    return run.returncode != 0


def suite_notices(vm: Path) -> bool:
    return (
        subprocess.run([vm / JVMDIFF, "conform", vm.parent / "corpus", *SUBJECTS], capture_output=True).returncode != 0
    )


def judge(vm: Path, programs: Programs, options: argparse.Namespace) -> str:
    if launch(vm, BOOT_CPU_SECONDS, "-version")[0]:
        return NO_START
    if campaign_notices(vm, options):
        return CAUGHT
    return FAILS_SUITE if suite_notices(vm) else FAILS_PROGRAM if programs.notice(vm) else UNSEEN


def faulty_vms(nursery: Nursery, options: argparse.Namespace) -> Iterator[tuple[Fault, Path]]:
    for fault in shuffled_faults(nursery.folder, options.seed):
        if re.search(options.only, str(fault)) and (vm := nursery.grow(fault)):
            yield fault, vm


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="faults to plant (default: 100)")
    parser.add_argument("--time", default="60", help="seconds for each campaign (default: 60)")
    parser.add_argument("--cases", help="their length in cases instead, which suits a busy machine")
    parser.add_argument("--only", default="", metavar="REGEX", help="plant only faults whose printed line matches")
    parser.add_argument("--seed", type=int, default=1, help="chooses the faults and the cases (default: 1)")
    parser.add_argument("fuzz_options", nargs="*", help="after --, further options for jvmdiff fuzz")
    options = parser.parse_args()
    subprocess.run(["make", "-s", "-C", str(ROOT), "build/bin/jvmdiff"], check=True)
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="jvmdiff-faults-") as folder:
        nursery = Nursery(Path(folder))
        os.environ["TMPDIR"] = folder  # a campaign that is killed leaves its scratch files behind
        programs = Programs(nursery.sound)
        if (verdict := judge(nursery.sound, programs, options)) != UNSEEN:
            sys.exit(f"plant_faults: with no fault planted, the VM's verdict is '{verdict}'")
        for fault, vm in islice(faulty_vms(nursery, options), options.count):
            verdict = judge(vm, programs, options)
            print(f"{verdict:15}{fault}", flush=True)
            verdicts[verdict] += 1
    caught = verdicts[NO_START] + verdicts[CAUGHT]
    share = caught / max(verdicts.total() - verdicts[UNSEEN], 1)
    print(", ".join(f"{verdict}: {count}" for verdict, count in verdicts.most_common()))
    print(f"caught {caught} of {verdicts.total()} faults, {share:.0%} of those that are known to change behaviour")
    print(f"and {caught / max(caught + verdicts[FAILS_SUITE], 1):.0%} if only the conformance suite is asked")
    return int(share < GOAL)


if __name__ == "__main__":
    sys.exit(main())
