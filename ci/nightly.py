#!/usr/bin/env python3
"""Replays old findings, runs the conformance suite, fuzzes with every engine, and reports it all as one CI job."""

import argparse
import json
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
import time
import traceback
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Iterable, Optional, Sequence, Union
from xml.etree import ElementTree

CLEAN, DIFFERENCE, TROUBLE = 0, 1, 2
FORMAT = 1
RECORD = "shard.json"
ENGINES = ["gen", "libfuzzer", "afl"]
TRIES = 3
# GitHub refuses a job summary of more than 1 MB.
MOST_ROWS = 100

# The options that are handed on: the name of each one's value, and the commands that get it.
HANDED_ON = {
    "subject": ("JVM", "triage conform fuzz"),
    "oracle": ("JVM", "triage fuzz"),
    "jobs": ("N", "triage conform fuzz"),
    "timeout": ("SECONDS", "triage fuzz"),
    "isolate": (None, "triage conform fuzz"),
    "strict": (None, "triage conform fuzz"),
    "no-sandbox": (None, "triage conform fuzz"),
    "only": ("PATTERN", "conform"),
    "skip": ("PATTERN", "conform"),
    "cases": ("N", "fuzz"),
    "class-version": ("N", "fuzz"),
    "with": ("FEATURES", "fuzz"),
    "without": ("FEATURES", "fuzz"),
    "corpus": ("DIR", "fuzz"),
}

EXAMPLES = """\
Exit status: 0 nothing new, 1 a new finding or conformance failure, 2 the job could not be done.

Examples:
  %(prog)s --time 3600 --subject ./myjvm --known known.txt --out tonight
  %(prog)s --hosts hosts.txt --shards 16 --time 3600
  %(prog)s --shard 2/4 --seed 20 --out tonight
  %(prog)s --merge --shards 4 --out tonight
"""


class Trouble(Exception):
    """The job cannot be done."""


@dataclass
class Step:
    name: str
    status: int
    seconds: float
    remark: str


@dataclass
class Shard:
    """What a shard leaves in its folder once it has ended."""

    seed: int
    shards: int
    corpus_restored: int
    steps: list[Step] = field(default_factory=list)


def files_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if path.is_file()]


def shard_folder(options: argparse.Namespace, number: Union[int, str]) -> Path:
    return Path(options.out, f"shard-{number}")


def handed_on(options: argparse.Namespace, command: str = "") -> list[str]:
    """The options of one command, or all of them."""
    return [
        f"--{name}" if value is None else f"--{name}={value}"
        for name, (_, commands) in HANDED_ON.items()
        if command in commands
        for value in vars(options)[name] or []
    ]


def named_file(name: str, path: Optional[Path]) -> list[str]:
    return [f"--{name}={path}"] if path else []


def jvmdiff(options: argparse.Namespace, name: str, *arguments: Union[str, Path]) -> tuple[Step, list[str]]:
    """Runs a command with its output in the log, and also returns that. The last line says how it went."""
    command = [options.jvmdiff, *map(str, arguments)]
    print(f"+ {shlex.join(command)}", flush=True)
    start = time.monotonic()
    lines = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as process:
        for line in process.stdout or []:
            print(line, end="", flush=True)
            lines.append(line.rstrip())
    status = process.returncode
    remark = lines[-1] if lines and status == TROUBLE else ""
    if status not in (CLEAN, DIFFERENCE, TROUBLE):
        status, remark = TROUBLE, f"jvmdiff was killed by signal {-status}" if status < 0 else f"exit status {status}"
    return Step(name, status, round(time.monotonic() - start, 1), remark), lines


def replay(options: argparse.Namespace, out: Path) -> Step:
    """An old finding that still fails is one of tonight's, whether or not the fuzzers meet it again."""
    arguments = [*named_file("known", options.known), *handed_on(options, "triage")]
    step, lines = jvmdiff(options, "replay", "triage", options.state, "recheck", *arguments)
    results = re.findall(r"^([0-9a-f]{12})  (\w+(?: \w+)?)  ", "\n".join(lines), re.MULTILINE)
    for finding in {finding for finding, result in results if result in ("still fails", "flaky")}:
        shutil.copytree(options.state / "findings" / finding, out / "findings" / finding, dirs_exist_ok=True)
    states = [result for _, result in results]
    step.remark = step.remark or ", ".join(f"{states.count(state)} {state}" for state in sorted(set(states)))
    return step


def conform(options: argparse.Namespace, out: Path) -> Step:
    arguments = [*named_file("expectations", options.expectations), *handed_on(options, "conform")]
    return jvmdiff(options, "conform", "conform", f"--out={out / 'conform'}", *arguments)[0]


def fuzz(options: argparse.Namespace, number: int, out: Path) -> Iterable[Step]:
    """The time that one engine overruns, in reducing and pruning, comes off the others, down to half of their part."""
    arguments = [f"--shard={number}/{options.shards}", f"--seed={options.seed}", f"--out={out}"]
    arguments += [*named_file("known", options.known), *handed_on(options, "fuzz")]
    deadline = time.monotonic() + options.time
    for done, engine in enumerate(options.engine):
        fair_part = (deadline - time.monotonic()) / (len(options.engine) - done)
        seconds = max(fair_part, options.time / len(options.engine) / 2)
        yield jvmdiff(options, engine, "fuzz", f"--engine={engine}", f"--time={seconds:.2f}", *arguments)[0]


def run_shard(options: argparse.Namespace, number: int) -> int:
    """What a shard finds is judged by the merge. Its own status says only whether to try it again."""
    out = shard_folder(options, number)
    (out / "corpus").mkdir(parents=True, exist_ok=True)
    (out / RECORD).unlink(missing_ok=True)
    restored = [shutil.copy(path, out / "corpus") for path in files_in(options.state / "corpus")]
    shard = Shard(options.seed, options.shards, len(restored))
    if number == 1 and any(options.state.glob("findings/*")):
        shard.steps.append(replay(options, out))
    if number == options.shards:
        shard.steps.append(conform(options, out))
    shard.steps += fuzz(options, number, out)
    (out / f"{RECORD}.new").write_text(json.dumps({"format": FORMAT, **asdict(shard)}, indent=1))
    (out / f"{RECORD}.new").replace(out / RECORD)
    return TROUBLE if any(step.status == TROUBLE for step in shard.steps) else CLEAN


def stage_inputs(options: argparse.Namespace, inputs: Path) -> list[str]:
    """Gathers the files that a shard reads, and returns the options that name them from the folder above."""
    (inputs / "state").mkdir(parents=True)
    for part in ("corpus", "findings"):
        if (options.state / part).is_dir():
            shutil.copytree(options.state / part, inputs / "state" / part)
    names = [name for name in ("known", "expectations") if vars(options)[name]]
    for name in names:
        shutil.copy(vars(options)[name], inputs / name)
    return [f"--{name}={inputs.name}/{name}" for name in ("state", *names)]


def read_hosts(path: Path) -> str:
    """parallel would take a byte-order mark or a carriage return for part of a login."""
    try:
        lines = [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines()]
    except UnicodeDecodeError as error:
        raise Trouble(f"{path} is not in UTF-8") from error
    logins = [line for line in lines if line and not line.startswith("#")]
    if not logins:
        raise Trouble(f"{path} names no host")
    return "".join(f"{login}\n" for login in logins)


def run_on_hosts(options: argparse.Namespace) -> None:
    """GNU parallel gives each host one shard at a time, and a shard that fails to another host."""
    if not shutil.which("parallel") or not shutil.which("rsync"):
        raise Trouble("--hosts needs GNU parallel and rsync; on Debian, install parallel and rsync")
    hosts = read_hosts(options.hosts)
    inputs = options.out / "inputs"
    arguments = [*stage_inputs(options, inputs), "--out=.", f"--seed={options.seed}", f"--time={options.time}"]
    arguments += [*(f"--engine={engine}" for engine in options.engine), *handed_on(options)]
    # On its command line, parallel would replace any {} or {#} in them.
    (inputs / "arguments").write_text("\n".join(arguments))
    (options.out / "hosts.used").write_text(hosts, encoding="utf-8")
    command = ["parallel", "--plain", "--sshloginfile=./hosts.used", "--jobs=1", f"--retries={TRIES}"]
    command += ["--workdir=...", f"--transferfile={inputs.name}", "--return=shard-{}", "--cleanup"]
    command += ["--line-buffer", "--tagstring=shard {}:", "--joblog=hosts.log"]
    command += [f"jvmdiff-nightly --shard={{}}/{options.shards} @{inputs.name}/arguments"]
    subprocess.run([*command, ":::", *map(str, range(1, options.shards + 1))], cwd=options.out, check=False)
    shutil.rmtree(inputs)


def read_shard(folder: Path, shards: int) -> Shard:
    try:
        fields = json.loads((folder / RECORD).read_text(encoding="utf-8"))
        if fields.pop("format") != FORMAT:
            raise ValueError(f"it is not in format {FORMAT}")
        fields["steps"] = [Step(**step) for step in fields["steps"]]
        shard = Shard(**fields)
    except FileNotFoundError as error:
        raise Trouble(f"{folder.name} is missing, or did not end") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Trouble(f"cannot read {folder / RECORD}: {error}") from error
    if shard.shards != shards:
        raise Trouble(f"{folder.name} is one of {shard.shards} shards, not of {shards}")
    return shard


def save_state(options: argparse.Namespace, is_whole: bool) -> Step:
    """Adding before removing leaves a usable corpus at every moment. Only a whole run says what can go."""
    step = jvmdiff(options, "save", "merge", options.out, f"--out={options.state}")[0]
    kept = {path.name for path in files_in(options.out / "corpus")}
    for path in files_in(options.state / "corpus") if is_whole and step.status != TROUBLE else []:
        if path.name not in kept:
            path.unlink()
    return step


def as_text(value: Any) -> str:
    """In a code span Markdown has no markup, links or mentions, but a table still ends its cell at a bar."""
    text = re.sub(r"[\x00-\x1f\x7f]", " ", str(value))[:300].replace("`", "'").replace("|", "\\|")
    return f"` {text} `" if text else ""


def table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in [headings, ["---"] * len(headings), *rows[:MOST_ROWS]]]
    more = f"\n\n{len(rows) - MOST_ROWS} more are left out." if len(rows) > MOST_ROWS else ""
    return "\n".join(lines) + more if rows else ""


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError):
        return {}


def findings_parts(out: Path) -> list[str]:
    """junit.xml has a test for each finding, which is skipped if that is known."""
    if not (out / "junit.xml").exists():
        return []
    rows = []
    for test in ElementTree.parse(out / "junit.xml").iterfind(".//testcase[@classname='jvmdiff.findings']"):
        finding, signature = test.attrib["name"].split(" ", 1)
        known = test.find("skipped")
        state = "**new**" if known is None else f"known {as_text(known.get('message', ''))}"
        rows.append([as_text(finding), state, as_text(signature)])
    rows.sort(key=lambda row: row[1])
    return ["## Findings", table(["ID", "State", "Signature"], rows)] if rows else []


def conformance_parts(folder: Path) -> list[str]:
    results = read_json(folder / "conform.json").get("results", [])
    surprises = [result for result in results if result["grade"] in ("failed", "unexpected pass")]
    rows = [[as_text(result[key]) for key in ("case", "subject", "message")] for result in surprises]
    if not results:
        return []
    return ["## Conformance", table(["Case", "JVM", "Result"], rows), (folder / "conform.md").read_text("utf-8")]


def summary(options: argparse.Namespace, status: int, problems: list[str], shards: dict[int, Shard]) -> str:
    totals = read_json(options.out / "summary.json")
    counts = {
        key: totals.get(key, 0) for key in ("cases", "compared", "inconclusive", "new_findings", "known_findings")
    }
    counts["corpus_restored"] = max((shard.corpus_restored for shard in shards.values()), default=0)
    counts["corpus_saved"] = len(files_in(options.state / "corpus"))
    outcomes = ["passed", "found something new", "could not be done"]
    steps = [
        [number, as_text(step.name), outcomes[step.status], step.seconds, as_text(step.remark)]
        for number, shard in shards.items()
        for step in shard.steps
    ]
    parts = [
        f"# jvmdiff: the run {outcomes[status]}",
        "\n".join(f"- {as_text(problem)}" for problem in problems[:MOST_ROWS]),
        table([key.replace("_", " ").capitalize() for key in counts], [[f"{count:,}" for count in counts.values()]]),
        *findings_parts(options.out),
        *conformance_parts(shard_folder(options, options.shards) / "conform"),
        *(f"## Steps, on seed {seed}" for seed in list({shard.seed for shard in shards.values()})[:1]),
        table(["Shard", "Step", "Outcome", "Seconds", "Remark"], steps),
    ]
    return "\n\n".join(part.rstrip() for part in parts if part) + "\n"


def merge(options: argparse.Namespace) -> int:
    shards: dict[int, Shard] = {}
    problems = []
    for number in range(1, options.shards + 1):
        try:
            shards[number] = read_shard(shard_folder(options, number), options.shards)
        except Trouble as problem:
            problems.append(str(problem))
    if len({shard.seed for shard in shards.values()}) > 1:
        problems.append("the shards have different seeds, so they are not of one run")
    steps = [(f"shard-{number}, ", step) for number, shard in shards.items() for step in shard.steps]
    # A shard that did not end may still have found something.
    folders = sorted({path.parent for part in ("runs", "findings") for path in options.out.glob(f"shard-*/{part}")})
    found = any(step.name == "conform" and step.status == DIFFERENCE for _, step in steps)
    if folders:
        known = named_file("known", options.known)
        joined = jvmdiff(options, "merge", "merge", *folders, f"--out={options.out}", *known)[0]
        found |= joined.status == DIFFERENCE
        steps += [("", joined), ("", save_state(options, is_whole=not problems and joined.status != TROUBLE))]
    else:
        problems.append("nothing was compared")
    problems += [f"{place}{step.name}: {step.remark}" for place, step in steps if step.status == TROUBLE]
    status = TROUBLE if problems else DIFFERENCE if found else CLEAN
    publish(options.out, summary(options, status, problems, shards))
    for line in problems:
        print(f"{Path(sys.argv[0]).name}: {line}", file=sys.stderr)
    return status


def publish(out: Path, text: str) -> None:
    out.mkdir(parents=True, exist_ok=True)
    (out / "summary.md").write_text(text, encoding="utf-8")
    if "GITHUB_STEP_SUMMARY" in os.environ:
        with open(os.environ["GITHUB_STEP_SUMMARY"], "a", encoding="utf-8") as page:
            page.write(text)
    print(f"{text.splitlines()[0].lstrip('# ')}; see {out / 'summary.md'}")


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def shard(text: str) -> tuple[int, int]:
    number, shards = map(int, text.split("/"))
    if not 0 <= number <= shards or not shards:
        raise ValueError
    return number or shards, shards


def own_jvmdiff() -> str:
    """The one that is installed beside this script, or built in its checkout."""
    here = Path(__file__).resolve().parent
    return shutil.which("jvmdiff", path=os.pathsep.join([str(here), str(here.parent / "build/bin")])) or "jvmdiff"


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        usage="%(prog)s [OPTION...]",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        fromfile_prefix_chars="@",
    )
    add = parser.add_argument
    add("--out", type=Path, default="nightly-out", metavar="DIR", help="this run's reports (default: %(default)s)")
    add("--state", type=Path, default="nightly-state", metavar="DIR", help="kept between runs (default: %(default)s)")
    add("--time", type=count, default=180, metavar="SECONDS", help="of fuzzing in each shard (default: %(default)s)")
    add("--seed", type=int, metavar="N", help="the same in all shards (default: random)")
    add("--engine", action="append", choices=ENGINES, help="may be repeated (default: all)")
    add("--known", type=Path, metavar="FILE", help="known findings (default: known.txt in the state)")
    add("--expectations", type=Path, metavar="FILE", help="known failures in the conformance suite")
    add("--shards", type=count, default=1, metavar="N", help="the number of shards (default: %(default)s)")
    add("--jvmdiff", default=own_jvmdiff(), metavar="PATH", help="the program to run")
    part = parser.add_mutually_exclusive_group().add_argument
    part("--shard", type=shard, metavar="I/N", help="only run this shard, into shard-I in the output folder")
    part("--merge", action="store_true", help="only merge the shards in the output folder, and save the state")
    part("--hosts", type=Path, metavar="FILE", help="run the shards on these ssh logins, through GNU parallel")
    add = parser.add_argument_group("handed on to jvmdiff").add_argument
    for name, (value, commands) in HANDED_ON.items():
        kind: dict[str, Any] = {"action": "append", "metavar": value} if value else {"action": "append_const"}
        add(f"--{name}", dest=name, help=f"for {', '.join(commands.split())}", **kind)
    options = parser.parse_args()
    if options.shard and options.seed is None:
        parser.error("--shard needs the --seed that all shards share")
    options.seed = secrets.randbits(48) if options.seed is None else options.seed
    options.engine = options.engine or ENGINES
    if not options.known and (options.state / "known.txt").exists():
        options.known = options.state / "known.txt"
    return options


def run(options: argparse.Namespace) -> int:
    for path in (options.known, options.expectations, options.hosts):
        if path and not path.is_file():
            raise Trouble(f"there is no file {path}")
    if options.out.resolve() == options.state.resolve():
        raise Trouble("--out and --state have to be different folders")
    if options.shard:
        number, options.shards = options.shard
        return run_shard(options, number)
    if not options.merge and any(options.out.glob("shard-*")):
        raise Trouble(f"{options.out} holds an earlier run; remove it, or name another folder with --out")
    if options.hosts:
        run_on_hosts(options)
    elif not options.merge:
        for number in range(1, options.shards + 1):
            run_shard(options, number)
    return merge(options)


def main() -> int:
    try:
        return run(parse())
    except (Trouble, OSError) as problem:
        print(f"{Path(sys.argv[0]).name}: {problem}", file=sys.stderr)
    except KeyboardInterrupt:
        print("Interrupted. --merge reports what the shards have found so far.", file=sys.stderr)
    except Exception:
        # Python's own status would be 1, which is that of a new finding.
        traceback.print_exc()
    return TROUBLE


if __name__ == "__main__":
    sys.exit(main())
