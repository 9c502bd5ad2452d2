#!/usr/bin/python3
"""Times the generator, libFuzzer and AFL++ on whole cases, beside a `java` process for each case."""

import argparse
import ctypes
import json
import os
import re
import resource
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from programs.compare import JDK

ROOT = Path(__file__).resolve().parent.parent
JVMDIFF = ROOT / "build/bin/jvmdiff"
UNCHECKED = "build/unchecked"
TARGETS = ROOT / UNCHECKED / "lib/jvmdiff"
PR_SET_CHILD_SUBREAPER = 36
AFL_SWITCHES = "CUSTOM_MUTATOR_ONLY FAST_CAL NO_UI NO_AFFINITY SKIP_CPUFREQ I_DONT_CARE_ABOUT_MISSING_CRASHES"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(folder: Path, *command: str | Path) -> float:
    """Of the command and all that it starts."""
    start = children_seconds()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    with suppress(ChildProcessError):
        while os.wait():
            pass
    return children_seconds() - start


def process_per_case(folder: Path) -> float:
    """The difference between two runs leaves out the start of the harness and of its oracle."""
    command = [str(JVMDIFF), "fuzz", "--seed=1", "--jobs=1", "--timeout=60", "--isolate", f"--subject={JDK}/bin/java"]
    few, many = (cpu_seconds(folder, *command, f"--cases={cases}") for cases in (10, 110))
    return 100 / (many - few)


def libfuzzer(folder: Path, cases: int) -> float:
    options = ["-seed=1", f"-runs={cases}", "-max_len=32768", "-entropic=0", "-verbosity=0", "-print_funcs=0"]
    return cases / cpu_seconds(folder, TARGETS / "case-libfuzzer", *options)


def afl(folder: Path, cases: int) -> float:
    (folder / "seeds").mkdir()
    (folder / "seeds/blank").write_text("\n")
    variables = [f"AFL_{name}=1" for name in AFL_SWITCHES.split()]
    variables.append(f"AFL_CUSTOM_MUTATOR_LIBRARY={TARGETS}/libjvmdiff-mutator.so")
    options = ["-iseeds", "-oafl", "-s1", "-t20000", "-G32768", f"-E{cases}"]
    seconds = cpu_seconds(folder, "env", *variables, "afl-fuzz", *options, "--", TARGETS / "case-afl")
    executed = re.findall(r"execs_done *: (\d+)", (folder / "afl/default/fuzzer_stats").read_text())
    return int(executed[0]) / seconds


def print_pinned(folder: Path, cases: int) -> None:
    subprocess.run(["make", "-s", "-C", ROOT, f"BUILD={UNCHECKED}", "ENGINE_SANITIZE=", "engines"], check=True)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    base = process_per_case(folder)
    print(f"| One core, no sanitizers | Cases a CPU-second | Ratio |\n|---|--:|--:|\n| `java` | {base:.0f} | 1 |")
    for name, measure in ("libFuzzer", libfuzzer), ("AFL++", afl):
        rate = measure(folder, cases)
        print(f"| {name} | {rate:.0f} | {rate / base:.0f} |", flush=True)


def print_generator(folder: Path, seconds: int) -> None:
    cores, base = sorted(os.sched_getaffinity(0))[:2], process_per_case(folder)
    print("| `fuzz` | Compared a second | A CPU-second | Case instructions a second | Over `java` | Over one core |")
    print(f"|---|--:|--:|--:|--:|--:|\n| `java` for each case | | {base:.0f} | | 1 | |")
    rates = []
    for count in range(1, len(cores) + 1):
        pin, out = ",".join(map(str, cores[:count])), f"gen-{count}"
        used = cpu_seconds(folder, "taskset", "-c", pin, JVMDIFF, "fuzz", "--seed=1", f"--time={seconds}", "-o", out)
        summary = json.loads((folder / out / "summary.json").read_text())
        rates.append(summary["compared"] / summary["seconds"])
        figures = rates[-1], summary["compared"] / used, summary["instructions_per_second"], rates[-1] / count / base
        row = " | ".join(f"{figure:.0f}" for figure in figures)
        print(f"| On {count} of the cores | {row} | {rates[-1] / rates[0]:.2f} |", flush=True)
    print()


def print_campaigns(folder: Path, seconds: int) -> None:
    subprocess.run(["make", "-s", "-C", ROOT, "engines"], check=True)
    print("| Default campaign | Executed a second | Compared a second | CPU-seconds |\n|---|--:|--:|--:|")
    for engine in "libfuzzer", "afl":
        used = cpu_seconds(folder, JVMDIFF, "fuzz", "--seed=1", f"--engine={engine}", f"--time={seconds}", "-o", engine)
        summary = json.loads((folder / engine / "summary.json").read_text())
        executed, compared = (summary[key] / summary["seconds"] for key in ("cases", "compared"))
        print(f"| {engine} | {executed:.0f} | {compared:.0f} | {used:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=int, default=60, help="of each campaign, which needs idle cores; 0 for none")
    parser.add_argument("--cases", type=int, default=200_000, help="of each pinned engine; 0 for none")
    options = parser.parse_args()
    # AFL++ does not wait for its target, whose time would then go uncounted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as folder:
        if options.time:
            print_generator(Path(folder), options.time)
            print_campaigns(Path(folder), options.time)
        if options.cases:
            print_pinned(Path(folder), options.cases)


if __name__ == "__main__":
    main()
