#!/usr/bin/python3
"""Rewrites vm/interp/sequences.def: profiles the kernels and the real programs, and keeps the likeliest sequences."""

import argparse
import itertools
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmark import workloads
from programs.compare import VM

TABLE = Path(__file__).resolve().parent.parent / "vm/interp/sequences.def"
HEADER = "/* Written by ci/choose_sequences.py. PASS marks a step whose result only the next one uses. */\n"
LONGEST = 5
FEW = 100
# A sequence that many places use is likelier to be in another program than one that a single hot loop uses, and a
# short one is likelier than a long one.
DAMPING = 0.7
LENGTH_DISCOUNT = 0.3
PROGRAM_WEIGHT = 2.0
# These run too seldom or too long to gain from being in a sequence.
SLOW_STEPS = ("link_site", "fail_again", "forward", "native", "refuse_call", "multi_array", "ret")
# Steps that differ only in one of these parts stand in the same places, and share some of their scores.
KIN = re.compile(
    r"(?<=load_)[BCI]|(?<=store_)[BCI]|(?<=field_)[ZCI]|(?<=if_._)u?[a-z][a-z]"
    r"|(?<=\([ilfd])(add|sub|mul|and|x?or)|(?<=\([il])u?sh[lr]"
)


Sequence = tuple[str, ...]


@dataclass
class Count:
    step: str
    passes: bool
    runs: int
    falls: int


def read_profile(path: Path) -> list[list[Count]]:
    methods = []
    for line in path.read_text(errors="replace").splitlines():
        cells = (cell.split(":") for cell in line.split("\t")[1:])
        methods.append([Count(step, passes == "1", int(runs), int(falls)) for step, passes, runs, falls in cells])
    return methods


def sequences_from(method: list[Count], start: int) -> Iterator[tuple[Sequence, float]]:
    """Each sequence that starts here, with the number of times that all of it ran."""
    head: Sequence = ()
    runs = float(method[start].runs)
    for count, following in zip(method[start : start + LONGEST - 1], method[start + 1 : start + LONGEST]):
        if not count.falls or count.step in SLOW_STEPS or following.step in SLOW_STEPS:
            return
        runs *= count.falls / count.runs
        head += (f"{'PASS' if count.passes else 'RUN'}({count.step})",)
        yield head + (f"RUN({following.step})",), runs


def share_among_kin(scores: dict[Sequence, float]) -> None:
    pairs = [sequence for sequence in scores if len(sequence) == 2]
    kin = defaultdict(set)
    for step in itertools.chain(*pairs):
        kin[KIN.sub("*", step)].add(step)
    totals: dict[Sequence, float] = defaultdict(float)
    for pair in pairs:
        totals[tuple(KIN.sub("*", step) for step in pair)] += scores[pair]
    for (first, second), total in totals.items():
        members = list(itertools.product(kin[first], kin[second]))
        for member in members:
            scores[member] += total / len(members)


def choose(profiles: list[tuple[float, list[list[Count]]]], wanted: int) -> list[Sequence]:
    """The best come first. A sequence scores less than its own start, and so comes after it."""
    scores: dict[Sequence, float] = defaultdict(float)
    for weight, methods in profiles:
        total = sum(count.runs**DAMPING for method in methods for count in method)
        for method in methods:
            for start in range(len(method)):
                for sequence, runs in sequences_from(method, start):
                    scores[sequence] += weight * runs**DAMPING / total * LENGTH_DISCOUNT ** len(sequence)
    share_among_kin(scores)
    return sorted(scores, key=lambda each: (-scores[each], each))[:wanted]


def profile(folder: Path) -> list[tuple[float, list[list[Count]]]]:
    profiles = []
    for workload in workloads(folder, ["kernels", "programs"], 2):
        if not workload.name.startswith("Aside."):
            command = [str(VM), "-Xprofile:profile", *workload.arguments]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            profiles.append((PROGRAM_WEIGHT if workload.group == "programs" else 1.0, read_profile(folder / "profile")))
    return profiles


def write_table(chosen: list[Sequence]) -> None:
    rows = [f"SEQUENCE({' '.join(sequence)})\n" for sequence in chosen]
    TABLE.write_text("".join([HEADER, *rows[:FEW], "#ifndef FEW_SEQUENCES\n", *rows[FEW:], "#endif\n"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=3000, help="how many to keep (default 3000)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_table(choose(profile(Path(folder)), options.count))


if __name__ == "__main__":
    main()
