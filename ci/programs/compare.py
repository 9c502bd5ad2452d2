#!/usr/bin/python3
"""Runs real programs on HotSpot and on the VM, and checks that each gives the same output and the same files."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
JDK = Path(os.environ.get("JVMDIFF_JDK") or min(Path("/usr/lib/jvm").glob("java-17-openjdk-*")))
VM = HERE.parent.parent / os.environ.get("JVMDIFF_BUILD", "build") / "bin/jvmdiff-java"

# Prepares a program's input in a folder, and returns the arguments of `java`. Files that it writes go to ./out.
Program = Callable[[Path, int], list[str]]


def jars(*names: str) -> str:
    paths = [Path("/usr/share/java", f"{name}.jar") for name in names]
    for path in paths:
        if not path.exists():
            sys.exit(f"{path} is missing: run `ci/dependencies.sh test programs`")
    return ":".join(map(str, paths))


def javac(folder: Path, size: int) -> list[str]:
    """Compiles java.util and the packages below it, or the first `size` of those files if that is under 100."""
    with zipfile.ZipFile(JDK / "lib/src.zip") as archive:
        names = sorted(name for name in archive.namelist() if name.startswith("java.base/java/util/"))
        sources = [archive.extract(name, folder) for name in (names if size >= 100 else names[:size])]
    options = ["-g", "-nowarn", "-d", "out", "--patch-module", f"java.base={folder / 'java.base'}"]
    return ["-m", "jdk.compiler/com.sun.tools.javac.Main", *options, *sources]


def rhino(folder: Path, size: int) -> list[str]:
    return ["-cp", jars("js"), "org.mozilla.javascript.tools.shell.Main", str(HERE / "work.js"), str(size)]


def clojure(folder: Path, size: int) -> list[str]:
    return ["-cp", jars("clojure"), "clojure.main", str(HERE / "work.clj"), str(size)]


def h2(folder: Path, size: int) -> list[str]:
    options = ["-url", f"jdbc:h2:mem:work;INIT=SET @size = {size}", "-script", str(HERE / "work.sql"), "-showResults"]
    return ["-cp", jars("h2"), "org.h2.tools.RunScript", *options]


def junit(folder: Path, size: int) -> list[str]:
    class_path = jars("junit4", "hamcrest")
    subprocess.run([JDK / "bin/javac", "-cp", class_path, "-d", folder, HERE / "Suites.java"], check=True)
    return ["-cp", f"{class_path}:{folder}", "Suites", str(size)]


def groovy(folder: Path, size: int) -> list[str]:
    class_path = jars("groovy-all", "antlr", "asm-all", "commons-cli")
    return ["-cp", class_path, "groovy.ui.GroovyMain", str(HERE / "work.groovy"), str(size)]


def jython(folder: Path, size: int) -> list[str]:
    options = ["-Dpython.home=/usr/share/jython", "-Dpython.path=/usr/share/jython/Lib", "-Dpython.cachedir.skip=true"]
    return [*options, "-cp", jars("jython"), "org.python.util.jython", "-B", str(HERE / "work.jy"), str(size)]


PROGRAMS: dict[str, Program] = {each.__name__: each for each in (javac, rhino, clojure, h2, junit, groovy, jython)}


@dataclass
class Run:
    status: int
    output: bytes
    errors: str
    files: dict[Path, bytes]
    seconds: float
    megabytes: float


def run(command: list[str], folder: Path) -> Run:
    (folder / "out").mkdir(parents=True)
    with open(folder / "stdout", "wb") as output, open(folder / "stderr", "wb") as errors:
        child = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return Run(
        status=child.returncode,
        output=(folder / "stdout").read_bytes(),
        errors=(folder / "stderr").read_text(errors="replace"),
        files={path.relative_to(folder): path.read_bytes() for path in folder.glob("out/**/*") if path.is_file()},
        seconds=usage.ru_utime + usage.ru_stime,
        megabytes=usage.ru_maxrss / 1024,
    )


def fault(oracle: Run, subject: Run) -> str | None:
    if oracle.status != 0 or not (oracle.output or oracle.files):
        return f"the oracle did no work (status {oracle.status})\n{oracle.errors}"
    if subject.status != 0:
        return f"the subject ended with status {subject.status}\n{subject.errors}"
    if oracle.output != subject.output:
        return f"the output differs\n{oracle.output!r}\n{subject.output!r}"
    differing = sorted(path for path, _ in oracle.files.items() ^ subject.files.items())
    return f"{differing[0]} differs" if differing else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help=f"of {', '.join(PROGRAMS)}; all by default")
    parser.add_argument("--oracle", type=shlex.split, default=[str(JDK / "bin/java")], help="a command line")
    parser.add_argument("--subject", type=shlex.split, default=[str(VM)], help="a command line")
    parser.add_argument("--size", type=int, default=200, help="how much work each program does (default 200)")
    options = parser.parse_args()
    for name in set(options.programs) - set(PROGRAMS):
        parser.error(f"there is no program {name}")

    print(f"{'':8} {'oracle':>18} {'subject':>18}   (CPU time, peak memory)")
    faults = 0
    for name in options.programs or PROGRAMS:
        with tempfile.TemporaryDirectory() as scratch:
            arguments = PROGRAMS[name](Path(scratch), options.size)
            oracle = run(options.oracle + arguments, Path(scratch, "oracle"))
            subject = run(options.subject + arguments, Path(scratch, "subject"))
        problem = fault(oracle, subject)
        faults += problem is not None
        figures = " ".join(f"{each.seconds:8.2f} s {each.megabytes:4.0f} MB" for each in (oracle, subject))
        same = f"same {len(oracle.output.splitlines())} lines and {len(oracle.files)} files"
        print(f"{name:8} {figures}   {problem or same}", flush=True)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
