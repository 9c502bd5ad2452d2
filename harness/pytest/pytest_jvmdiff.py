"""A pytest plugin that makes a test of each case that `jvmdiff conform` runs.

    @pytest.mark.jvmdiff("cases", subjects=["./myjvm"], expectations="known.txt")
    def test_conforms(jvm_case):
        jvm_case.check()

The folder and the expectations file are relative to the test's file. Without a folder it is jvmdiff's own suite.
"""

import fcntl
import hashlib
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Optional, Sequence

import pytest

FIXTURE = "jvm_case"
Results = dict[tuple[str, str], dict[str, Any]]


@dataclass(frozen=True)
class Suite:
    """What one marker asks for. Its selected cases run together, when the first of them is needed."""

    command: tuple[str, ...]
    options: tuple[str, ...]
    filters: tuple[str, ...]

    def conform(self, *arguments: str) -> str:
        try:
            done = subprocess.run([*self.command, *arguments], capture_output=True, text=True, errors="replace")
        except OSError as error:
            pytest.fail(f"cannot run {self.command[0]}: {error.strerror}; name it with --jvmdiff", pytrace=False)
        if done.returncode not in (0, 1):
            pytest.fail(done.stderr or f"jvmdiff ended with status {done.returncode}", pytrace=False)
        return done.stdout


@dataclass(frozen=True)
class Selection:
    suite: Suite
    case: str
    subject: str
    suite_size: int


@dataclass(frozen=True)
class JvmCase:
    """One case's result on one JVM. `grade` is as in conform.json."""

    case: str
    subject: str
    grade: str
    message: Optional[str]
    details: Optional[str]

    def check(self) -> None:
        """Passes, fails, or for a known failure is an expected failure."""
        __tracebackhide__ = True
        if self.grade == "known":
            pytest.xfail(self.message or "")
        if self.grade not in ("passed", "choice"):
            pytest.fail(f"{self.case} on {self.subject}: {self.message}\n{self.details or ''}", pytrace=False)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("jvmdiff")
    group.addoption("--jvmdiff", metavar="PATH", help="the jvmdiff program (default: the marker's, or from PATH)")
    group.addoption("--jvmdiff-subject", metavar="JVM", action="append", help="test this JVM in place of the marker's")


def pytest_configure(config: pytest.Config) -> None:
    arguments = "folder=None, subjects=['vm'], expectations=None, options=[], program='jvmdiff'"
    config.addinivalue_line("markers", f"jvmdiff({arguments}): run the test for each case and subject")


def select(
    metafunc: pytest.Metafunc,
    folder: Optional[str] = None,
    subjects: Sequence[str] = ("vm",),
    expectations: Optional[str] = None,
    options: Sequence[str] = (),
    program: str = "jvmdiff",
) -> list[Selection]:
    here = metafunc.definition.path.parent
    command = [str(metafunc.config.getoption("jvmdiff") or program), "conform"]
    command += [] if folder is None else [str(here / folder)]
    known = [] if expectations is None else ["--expectations", str(here / expectations)]
    filters = [option for option in options if option.startswith(("--only=", "--skip="))]
    suite = Suite(tuple(command), (*known, *(option for option in options if option not in filters)), tuple(filters))
    cases = suite.conform("--list", *filters).splitlines()
    subjects = metafunc.config.getoption("jvmdiff_subject") or subjects
    return [Selection(suite, case, str(subject), len(cases)) for case in cases for subject in subjects]


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    marker = metafunc.definition.get_closest_marker("jvmdiff")
    if marker:
        selections = select(metafunc, *marker.args, **marker.kwargs)
        ids = [f"{selection.case}-{selection.subject}" for selection in selections]
        metafunc.parametrize(FIXTURE, selections, ids=ids, indirect=True)


def run_selected(suite: Suite, session: pytest.Session, shared: Path) -> Results:
    """Of several xdist workers the first runs the cases, and the others wait for its results."""
    parameters = (item.callspec.params.get(FIXTURE) for item in session.items if hasattr(item, "callspec"))
    selections = [
        selection for selection in parameters if isinstance(selection, Selection) and selection.suite == suite
    ]
    by_name = sorted({f"--only=={selection.case}" for selection in selections})
    # A command line has no room for all the names of a large suite.
    arguments = list(suite.filters) if len(by_name) == selections[0].suite_size else by_name
    arguments += sorted({f"--subject={selection.subject}" for selection in selections})
    out = shared / f"jvmdiff-{hashlib.sha256(repr(suite).encode()).hexdigest()[:12]}"
    with open(f"{out}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (out / "conform.json").exists():
            suite.conform(*suite.options, *arguments, f"--out={out}")
    results = json.loads((out / "conform.json").read_text(encoding="utf-8"))["results"]
    return {(result["case"], result["subject"]): result for result in results}


@pytest.fixture(scope="session")
def jvmdiff_results(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Callable[[Suite], Results]:
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if hasattr(request.config, "workerinput") else own
    results: dict[Suite, Results] = {}
    trouble: dict[Suite, str] = {}

    def results_of(suite: Suite) -> Results:
        if suite not in results and suite not in trouble:
            try:
                results[suite] = run_selected(suite, request.session, shared)
            except pytest.fail.Exception as failure:
                trouble[suite] = str(failure)
        if suite in trouble:
            pytest.fail(trouble[suite], pytrace=False)
        return results[suite]

    return results_of


@pytest.fixture
def jvm_case(request: pytest.FixtureRequest, jvmdiff_results: Callable[[Suite], Results]) -> JvmCase:
    selection: Selection = request.param
    return JvmCase(**jvmdiff_results(selection.suite)[selection.case, selection.subject])
