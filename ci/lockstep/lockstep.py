#!/usr/bin/python3
"""Checks that before every instruction of generated cases, plain mode has the locals and operands that HotSpot has.

HotSpot's slots have no types, so they are read by the types of our trace. Objects and return addresses have other
numbers on each side, and have to correspond one to one. All NaNs are equal (JVMS 2.8).
A case is followed up to its first StackOverflowError, as the size of the stack is open (JVMS 2.5.2).

Where the callers of a subroutine keep references and numbers in one local, HotSpot moves the references to a local of
its own, past max_locals. If they are not used again it leaves them, and shows a bare address, which is not compared.
In such methods it may also keep a reference in a local that verification makes unusable (JVMS 4.10.2.2).
"""

import argparse
import json
import math
import os
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("JVMDIFF_BUILD", "build")
JDK = Path(os.environ.get("JVMDIFF_JDK") or min(Path("/usr/lib/jvm").glob("java-17-openjdk-*")))
CLASS_PATH = f"{BUILD}/lockstep:/usr/share/java/asm-all.jar"
HOTSPOT = [
    *(f"{JDK}/bin/java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:CompileCommand=quiet", "-Dprobed=true"),
    *("-XX:CompileCommand=exclude,T*::*", "-XX:CompileCommand=exclude,p.T*::*"),
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
]
BATCH = 100

Step = dict[str, Any]


class Frame(NamedTuple):
    method: str
    position: int
    locals: list[str]
    stack: list[str]


@dataclass
class Result:
    steps: int = 0
    values: int = 0
    addresses: int = 0
    overflows: int = 0
    opcodes: set[str] = field(default_factory=set)
    differences: list[str] = field(default_factory=list)


class Pairing:
    """A one-to-one relation that grows."""

    def __init__(self) -> None:
        self.forward: dict[object, object] = {}
        self.backward: dict[object, object] = {}

    def pairs(self, ours: object, theirs: object) -> bool:
        if self.forward.get(ours, theirs) != theirs or self.backward.get(theirs, ours) != ours:
            return False
        self.forward[ours], self.backward[theirs] = theirs, ours
        return True


def our_records(folders: list[Path], *options: str) -> Iterator[Step]:
    with tempfile.NamedTemporaryFile("r") as trace:
        options += (f"-Xtrace:{trace.name}", "-Xtrace-steps:100000000", "-Xtrace-except:LockStep")
        subprocess.run([BUILD / "bin/jvmdiff-java", *options, "-cp", CLASS_PATH, "LockStep", *folders], check=True)
        yield from map(json.loads, trace)


def our_cases(folders: list[Path]) -> list[list[Step]]:
    cases: list[list[Step]] = []
    indexes, has_jsr = {}, {}
    for record in our_records(folders):
        if record["event"] == "method":
            indexes[record["id"]] = {line["offset"]: index for index, line in enumerate(record["code"])}
            has_jsr[record["id"]] = any(line["instruction"].startswith("jsr") for line in record["code"])
        elif record["event"] == "step" and record["method"].startswith("NextCase."):
            cases.append([])
        elif record["event"] == "step" and record["thread"] == "main":
            more = {"index": indexes[record["id"]][record["offset"]], "has_jsr": has_jsr[record["id"]]}
            cases[-1].append(record | more)
    return cases


def hotspots_cases(folders: list[Path]) -> list[list[Frame]]:
    output = subprocess.check_output([*HOTSPOT, "-cp", CLASS_PATH, "LockStep", *folders], text=True)
    cases: list[list[Frame]] = []
    for line in output.splitlines():
        if not line:
            cases.append([])
            continue
        method, index, slots, stack = line.split("\t")
        cases[-1].append(Frame(method, int(index), slots.split(), stack.split()))
    return cases


def same_number(value: str, bits: int, letter: str) -> bool:
    theirs = struct.pack("<q", bits)[: struct.calcsize(letter)]
    if value.startswith("NaN"):
        return math.isnan(struct.unpack(letter, theirs)[0])
    return theirs == struct.pack(letter, float(value[:-1]) if letter in "fd" else int(value.rstrip("L")))


def type_of(description: str) -> str:
    if description.startswith('"'):
        return "java.lang.String"
    return "java.lang.Class" if description.endswith(".class") else re.sub(r"\[\d+]", "[]", description)


def same_object(ours: str, theirs: str, pairing: Pairing) -> bool:
    """The name of a hidden class ends in a number of the JVM's choice."""
    if "#" not in ours or "#" not in theirs:
        return ours == theirs
    names = [re.sub(r"(\$\d+)?/0x.*", "", type_of(side.rpartition("#")[0])) for side in (ours, theirs)]
    return names[0] == names[1] and pairing.pairs(ours.rpartition("#")[2], theirs)


def same_value(value: Step, slots: list[str], added: list[str], method: int, pairing: Pairing) -> bool:
    """HotSpot keeps a long or double in the second of its slots."""
    theirs = slots[value["slot"] + (value["type"] in ("long", "double"))]
    if value["type"] == "reference":
        return any(same_object(value["value"], slot, pairing) for slot in (theirs, *added))
    if not theirs.lstrip("-").isdigit():
        return False
    if value["type"] == "returnAddress":
        return pairing.pairs((method, value["value"]), (method, theirs))
    return same_number(value["value"], int(theirs), value["type"][0].replace("l", "q"))


def same_row(values: list[Step], slots: list[str], size: int, step: Step, pairing: Pairing) -> bool:
    objects = sum("#" in value["value"] for value in values)
    if len(slots) < size or not step["has_jsr"] and (len(slots), sum("#" in slot for slot in slots)) != (size, objects):
        return False
    return all(same_value(value, slots, slots[size:], step["id"], pairing) for value in values)


def comparable_locals(step: Step, frame: Frame) -> list[Step]:
    in_subroutine = any(value["type"] == "returnAddress" for value in step["locals"] + step["stack"])
    bare = {slot for slot, content in enumerate(frame.locals) if in_subroutine and content.isdigit()}
    return [value for value in step["locals"] if value["type"] != "reference" or value["slot"] not in bare]


def same_frame(step: Step, frame: Frame, pairing: Pairing) -> bool:
    place = step["method"].partition(":")[0].replace("/", "."), step["index"], step["stack_used"]
    return (
        place == (frame.method, frame.position, len(frame.stack))
        and same_row(step["stack"], frame.stack, step["stack_used"], step, pairing)
        and same_row(comparable_locals(step, frame), frame.locals, step["max_locals"], step, pairing)
    )


def compare_case(name: str, steps: list[Step], frames: list[Frame], result: Result) -> None:
    pairing = Pairing()
    for number, (step, frame) in enumerate(zip_longest(steps, frames)):
        if "StackOverflowError#" in f"{step and step['stack']} {frame and frame.stack}":
            result.overflows += 1
            return
        if not step or not frame or not same_frame(step, frame, pairing):
            result.differences.append(f"{name}, step {number}:\n  ours:    {step}\n  HotSpot: {frame}")
            return
        result.steps += 1
        compared = len(comparable_locals(step, frame))
        result.values += compared + len(step["stack"])
        result.addresses += len(step["locals"]) - compared
        result.opcodes.add(step["instruction"].split()[0])


def generate(seed: int, count: int, out: Path) -> list[Path]:
    """A class that a case defines through a loader of its own gets no probes, so HotSpot would not show its frames."""
    command = [
        f"{BUILD}/bin/jvmdiff",
        "gen",
        f"--seed={seed}",
        f"--count={count}",
        f"--out={out}",
        "--without=loaders,collection",
    ]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return sorted(out.iterdir())


def both_sides(folders: list[Path]) -> Iterator[tuple[str, list[Step], list[Frame]]]:
    for start in range(0, len(folders), BATCH):
        batch = folders[start : start + BATCH]
        yield from zip((folder.name for folder in batch), our_cases(batch), hotspots_cases(batch), strict=True)


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare frames with HotSpot's, after `make test-programs`.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1000, help="cases")
    options = parser.parse_args()
    result = Result()
    with tempfile.TemporaryDirectory() as scratch:
        for case in both_sides(generate(options.seed, options.count, Path(scratch))):
            compare_case(*case, result)
    totals = f"{result.steps} steps with {result.values} values and {len(result.opcodes)} opcodes agree"
    totals += f"; {result.addresses} bare addresses were not compared, and {result.overflows} cases overflowed"
    print(*result.differences, f"{len(result.differences)} of {options.count} cases differ; {totals}", sep="\n")
    return 1 if result.differences else 0


if __name__ == "__main__":
    sys.exit(main())
