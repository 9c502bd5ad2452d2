"""Fixtures that all tests share. `make test` builds what they point at; JVMDIFF_BUILD names another build folder."""

import html
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["pytest_jvmdiff"]

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("JVMDIFF_BUILD", "build")
JDK = Path(os.environ.get("JVMDIFF_JDK") or min(Path("/usr/lib/jvm").glob("java-17-openjdk-*")))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def built(path):
    if not (BUILD / path).exists():
        pytest.fail(f"{BUILD / path} is missing: run `make test-programs`", pytrace=False)
    return BUILD / path


def pytest_configure():
    # Scripts such as faulty-java call `java`, which has to be the oracle's and must not announce extra options.
    os.environ["PATH"] = f"{JDK / 'bin'}{os.pathsep}{os.environ['PATH']}"
    os.environ["XDG_CACHE_HOME"] = str(BUILD / "cache")
    for name in ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH"):
        os.environ.pop(name, None)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def jvmdiff():
    return built("bin/jvmdiff")


@pytest.fixture(scope="session")
def jvmdiff_java():
    return built("bin/jvmdiff-java")


@pytest.fixture(scope="session")
def jdk():
    return JDK


@pytest.fixture(scope="session")
def java():
    return JDK / "bin/java"


@pytest.fixture(scope="session")
def javac():
    return JDK / "bin/javac"


@pytest.fixture(scope="session")
def asmtools():
    return Path(os.environ.get("JVMDIFF_ASMTOOLS", "/usr/share/java/asmtools.jar"))


@pytest.fixture(scope="session")
def faulty_java():
    return ROOT / "ci/faulty-jvm/faulty-java"


@pytest.fixture(scope="session")
def corpus_classes():
    """The compiled corpus. Each SECTION/NAME in it is a class path."""
    return built("corpus/stamp").parent


@pytest.fixture(scope="session")
def assemble(java, asmtools):
    """assemble(*sources, out=DIR) compiles .java, .jasm and .jcod files, or folders of them, and returns DIR."""
    class_path = f"{asmtools}:{built('assemble/Assemble.class').parent}"

    def run(*sources, out):
        options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", class_path]
        subprocess.run([java, *options, "Assemble", out, *sources], check=True)
        return Path(out)

    return run


@pytest.fixture
def browse(tmp_path):
    """browse(page, script) loads a page in headless Chromium, runs a function's body there, and returns its result."""

    def run(page, script):
        probe = f"<script>document.body.textContent = JSON.stringify((() => {{ {script} }})());</script></body>"
        (tmp_path / "probed.html").write_text(probe.join(page.read_text().rsplit("</body>", 1)))
        options = ["--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
        command = ["chromium", *options, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
        dom = subprocess.check_output([*command, (tmp_path / "probed.html").as_uri()], text=True)
        return json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.S)[1]))

    return run
