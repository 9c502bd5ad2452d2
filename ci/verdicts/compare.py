#!/usr/bin/python3
"""Checks that our parser and verifier give each class the verdict that HotSpot gives it.

Both sides read a stream of cases. A case is the number of its classes that are to be tried, the number of all of them,
and for each a name and a class file, after their lengths. Numbers take four bytes. Each case has a class loader of its
own, whose parent is that of the first case. An empty class in a package stands for the JDK's of that name.

For each class that it tries, a side prints four columns: the phase that failed with the error, or "ok"; the classes
that were asked of the loader; the broken rule; and the message.
"""

import argparse
import io
import os
import re
import statistics
import struct
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("JVMDIFF_BUILD", "build")
JDK = Path(os.environ.get("JVMDIFF_JDK") or min(Path("/usr/lib/jvm").glob("java-17-openjdk-*")))
JARS = ["js", "clojure", "h2", "junit4", "groovy-all", "jython"]
HOTSPOT: list[str | Path] = [
    JDK / "bin/java",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-StackTraceInThrowable",
    "-XX:-CreateCoredumpOnCrash",
    f"-XX:ErrorFile={BUILD}/verdicts/crash.log",
    "--add-modules=ALL-SYSTEM",
    "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
    "-cp",
    BUILD / "verdicts",
]
# Whether a class may extend its supertypes is for the VM to judge, which is not at work here.
BEYOND_THE_PARSER = ("IncompatibleClassChangeError", "IllegalAccessError", "SecurityException")
MOST_SHOWN = 8

Classes = list[tuple[bytes, bytes]]


class Verdict(NamedTuple):
    outcome: str
    requests: str
    rule: str
    message: str


class Difference(NamedTuple):
    name: bytes
    data: bytes
    ours: Verdict
    theirs: Verdict


@dataclass
class Result:
    outcomes: Counter[str] = field(default_factory=Counter)
    rules: Counter[str] = field(default_factory=Counter)
    differences: list[Difference] = field(default_factory=list)


def pack_case(classes: Classes, tried: int) -> bytes:
    parts = (struct.pack(">I", len(part)) + part for entry in classes for part in entry)
    return struct.pack(">II", tried, len(classes)) + b"".join(parts)


def tried_classes(stream: bytes) -> Iterator[tuple[bytes, bytes]]:
    source = io.BytesIO(stream)

    def take() -> bytes:
        return source.read(int.from_bytes(source.read(4)))

    while header := source.read(8):
        tried, count = struct.unpack(">II", header)
        yield from [(take(), take()) for _ in range(count)][:tried]


def run(command: list[str | Path], stream: bytes = b"") -> bytes:
    done = subprocess.run(command, input=stream, capture_output=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {(done.stdout[-1000:] + done.stderr[-3000:]).decode(errors='replace')}")
    return done.stdout


def verdicts(command: list[str | Path], stream: bytes) -> list[Verdict]:
    return [Verdict(*line.split("\t")) for line in run(command, stream).decode().split("\n")[:-1]]


def our_verdicts(stream: bytes) -> list[Verdict]:
    return verdicts([BUILD / "tests/verdicts"], stream)


def is_comparable(ours: Verdict, theirs: Verdict) -> bool:
    """docs/parser.md describes the faults of HotSpot's pass over subroutines that are left out here."""
    if theirs.outcome.endswith(BEYOND_THE_PARSER) or theirs.message.startswith("loader constraint"):
        return False
    if ours.rule == "subroutine_at_end":
        return int(re.findall(r"at offset (\d+)", ours.message)[0]) % 64 != 0
    return ours.outcome != "ok" or not theirs.message.startswith(("Illegal class file enc", "Rewriting exceeded"))


def compare(stream: bytes, *options: str, requests: bool = True) -> Result:
    """HotSpot verifies methods in no fixed order, so `requests` can be compared only where classes have one method."""
    result = Result()
    sides = our_verdicts(stream), verdicts([*HOTSPOT, *options, "Verdicts"], stream)
    for (name, data), ours, theirs in zip(tried_classes(stream), *sides, strict=True):
        if not is_comparable(ours, theirs):
            result.outcomes["not compared"] += 1
            continue
        result.outcomes[theirs.outcome] += 1
        result.rules[f"{ours.outcome.split()[0]} {ours.rule}"] += 1
        if ours.outcome != theirs.outcome or (requests and ours.requests != theirs.requests):
            result.differences.append(Difference(name, data, ours, theirs))
    return result


def jar_classes(path: Path) -> Classes:
    with zipfile.ZipFile(path) as jar:
        names = [name for name in jar.namelist() if name.endswith(".class")]
        return [(name.removesuffix(".class").encode(), jar.read(name)) for name in names]


def image_stream() -> bytes:
    lines = run([JDK / "bin/jimage", "list", JDK / "lib/modules"]).split()
    names = [line.removesuffix(b".class") for line in lines if line.endswith(b".class") and b"/" in line]
    return pack_case([(name, b"") for name in names], len(names))


def verifying(sign: str) -> list[str]:
    """Turns HotSpot's checks on or off for every class, the JDK's own too."""
    switches = [f"-XX:{sign}BytecodeVerification{origin}" for origin in ("Local", "Remote")]
    return ["-Xshare:off", "-XX:+UnlockDiagnosticVMOptions", *switches]


def compare_image() -> Result:
    return compare(image_stream(), *verifying("+"), requests=False)


def compare_jar(path: Path) -> Result:
    classes = jar_classes(path)
    return compare(pack_case(classes, len(classes)), requests=False)


def random_methods(seed: int, count: int) -> bytes:
    return run([BUILD / "tests/random_methods", str(seed), str(count)])


def mutants(stream: bytes, seed: int, count: int) -> bytes:
    return run([BUILD / "tests/mutant_classes", str(seed), str(count)], stream)


def jar_mutants(path: Path, seed: int, count: int) -> bytes:
    return mutants(pack_case(jar_classes(path), 0), seed, count)


def cpu_seconds(command: list[str | Path], stream: bytes) -> float:
    before = os.times()
    run(command, stream)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def print_speed() -> None:
    """HotSpot cannot parse without building a class, so the like-for-like figure is what its checks add to that."""
    stream = image_stream()
    samples = []
    for _ in range(5):
        lines = run([BUILD / "tests/flow_speed"], stream).decode().splitlines()
        sample = {name: float(seconds) for name, seconds in map(str.split, lines)}
        sample["ours"] = cpu_seconds([BUILD / "tests/verdicts"], stream)
        sample["checked"] = cpu_seconds([*HOTSPOT, *verifying("+"), "Verdicts"], stream)
        sample["unchecked"] = cpu_seconds([*HOTSPOT, *verifying("-"), "Verdicts"], stream)
        samples.append(sample)
    time = {name: statistics.median(sample[name] for sample in samples) for name in samples[0]}
    for title, theirs, ours in (
        ("whole process", time["checked"], time["ours"]),
        ("checks alone", time["checked"] - time["unchecked"], time["parse_and_verify"] - time["parse_trusted"]),
    ):
        print(f"{title}: HotSpot {theirs:.2f} s, ours {ours:.2f} s, {theirs / ours:.1f} times as fast")


def report(title: str, result: Result, out: Path) -> bool:
    counts = ", ".join(f"{count} {outcome}" for outcome, count in result.outcomes.most_common())
    print(f"{title}: {len(result.differences)} differences in {result.outcomes.total()} classes ({counts})", flush=True)
    smallest: dict[tuple[str, str, str], Difference] = {}
    for each in sorted(result.differences, key=lambda each: (each.ours.outcome == each.theirs.outcome, len(each.data))):
        smallest.setdefault((each.ours.outcome, each.ours.rule, each.theirs.outcome), each)
    for number, (name, data, ours, theirs) in enumerate(list(smallest.values())[:MOST_SHOWN]):
        path = out / f"{title.replace(' ', '-')}-{number}.class"
        out.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        print(
            f"  {path} ({name.decode()})\n    ours:    {' | '.join(ours):.250}\n    HotSpot: {' | '.join(theirs):.250}"
        )
    return not result.differences


def checks(options: argparse.Namespace) -> Iterator[tuple[str, Result]]:
    if "image" in options.parts:
        yield "image", compare_image()
    for jar in options.jar or [Path(f"/usr/share/java/{name}.jar") for name in JARS]:
        if "jars" in options.parts:
            yield jar.stem, compare_jar(jar)
        if "mutants" in options.parts:
            yield f"mutants of {jar.stem}", compare(jar_mutants(jar, options.seed, options.count))
    if "methods" in options.parts:
        methods = random_methods(options.seed, options.count)
        yield "random methods", compare(methods)
        yield "mutants of random methods", compare(mutants(methods, options.seed, options.count))


def main() -> int:
    parts = ["image", "jars", "mutants", "methods"]
    parser = argparse.ArgumentParser(
        description="Compare the parser and verifier with HotSpot's, after `make test-programs`."
    )
    parser.add_argument("--only", dest="parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--jar", action="append", type=Path, help="in place of Debian's jars of " + ", ".join(JARS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=50000, help="classes in each run of mutants or random methods")
    parser.add_argument(
        "--out", type=Path, default=BUILD / "verdicts/differences", help="for a class of each kind of difference"
    )
    parser.add_argument("--speed", action="store_true", help="time both sides on the image instead")
    options = parser.parse_args()
    if options.speed:
        print_speed()
        return 0
    return 0 if all([report(title, result, options.out) for title, result in checks(options)]) else 1


if __name__ == "__main__":
    sys.exit(main())
