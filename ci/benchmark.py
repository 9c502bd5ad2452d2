#!/usr/bin/python3
"""Times the VM beside HotSpot's interpreters, by the CPU time of whole processes, and checks every output."""

import argparse
import fnmatch
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from programs.compare import JDK, PROGRAMS, VM, Run, fault, run

KERNELS = Path(__file__).resolve().parent / "kernels"
JAVA = str(JDK / "bin/java")
INTERPRETERS = [[JAVA, "-Xint"], [JAVA, "-zero"]]
TIMED_PROGRAMS = ("javac", "rhino", "clojure", "h2")


@dataclass
class Workload:
    name: str
    group: str
    arguments: list[str]
    rivals: list[list[str]]
    repeats: int = 1


def workloads(folder: Path, patterns: list[str], size: int) -> Iterator[Workload]:
    def is_wanted(group: str, name: str) -> bool:
        return any(fnmatch.fnmatch(each, pattern) for pattern in patterns for each in (group, name))

    sources = sorted(KERNELS.glob("*.java"))
    subprocess.run([JDK / "bin/javac", "-d", folder, *sources], check=True)
    # A child's peak memory is at least its parent's, which is still small here.
    if is_wanted("start-up", "hello"):
        yield Workload("hello", "start-up", ["-cp", str(folder), "Hello"], [[JAVA]], repeats=10)
    for source in sources:
        for method in re.findall(r"public static long (\w+)\(int round\)", source.read_text()):
            name = f"{source.stem}.{method}"
            if is_wanted("kernels", name):
                yield Workload(name, "kernels", ["-cp", str(folder), "Kernel", name, str(size)], INTERPRETERS)
    for name in TIMED_PROGRAMS:
        if is_wanted("programs", name):
            yield Workload(name, "programs", PROGRAMS[name](folder, 10 * size), INTERPRETERS)


def best_runs(commands: list[list[str]], workload: Workload, repeats: int) -> list[Run]:
    """The commands take turns, so that a change in the machine's load falls on all of them."""
    rounds: list[list[Run]] = []
    for _ in range(repeats * workload.repeats):
        with tempfile.TemporaryDirectory() as scratch:
            rounds.append([run(each + workload.arguments, Path(scratch, str(i))) for i, each in enumerate(commands)])
        for each in rounds[-1][1:]:
            if problem := fault(rounds[-1][0], each):
                sys.exit(f"{workload.name}: {problem}")
    return [min((runs[i] for runs in rounds), key=lambda each: each.seconds) for i in range(len(commands))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "patterns", nargs="*", default=["*"], help="kernels, programs, start-up, or names with * in them"
    )
    parser.add_argument("--size", type=int, default=20, help="how much work each does (default 20)")
    parser.add_argument("--repeats", type=int, default=1, help="keep the fastest of this many runs")
    parser.add_argument("--subject", type=shlex.split, default=[str(VM)], help="a command line")
    parser.add_argument("--no-zero", action="store_true", help="leave out the slower of HotSpot's interpreters")
    options = parser.parse_args()

    ratios: dict[str, list[float]] = {}
    print("| Workload | HotSpot, s | Zero, s | VM, s | Ratio | HotSpot, MB | VM, MB |\n|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for workload in workloads(Path(folder), options.patterns, options.size):
            commands = workload.rivals[: 1 if options.no_zero else None] + [options.subject]
            *rivals, ours = best_runs(commands, workload, options.repeats)
            ratio = min(rival.seconds for rival in rivals) / ours.seconds
            ratios.setdefault(workload.group, []).append(ratio)
            zero = f"{rivals[1].seconds:.3f}" if rivals[1:] else ""
            times = f"{rivals[0].seconds:6.3f} | {zero:>6} | {ours.seconds:6.3f} | {ratio:5.2f}"
            print(f"| {workload.name:22} | {times} | {rivals[0].megabytes:4.0f} | {ours.megabytes:4.0f} |", flush=True)
    if not ratios:
        parser.error("no workload matches")
    print()
    for group, each in ratios.items():
        print(f"{group}: lowest ratio {min(each):.2f}, geometric mean {statistics.geometric_mean(each):.2f}")


if __name__ == "__main__":
    main()
