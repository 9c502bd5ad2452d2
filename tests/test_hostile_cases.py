"""A case is untrusted. It affects neither the machine nor the cases after it."""

import resource
import socket
import subprocess
import zipfile

import pytest
from conftest import built
from handmade import RETURN, handmade, u2
from harness_kit import Family, faulty, findings, folder_of, refusal, run

IDLE_THREAD = "new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }).start();"
# Opens the runner's pipes anew, by their descriptors.
FORGERY = r"""
    for (java.io.File link : new java.io.File("/proc/self/fd").listFiles()) {
        java.nio.file.Path path = link.toPath();
        if (!link.exists() || !java.nio.file.Files.readSymbolicLink(path).toString().contains("/replies")) continue;
        new java.io.FileOutputStream(link).write("forged\n\fbad tag\n".getBytes());
    }
"""
# A boundary probe runs a case that has no main method in the runner that later cases share.
ATTACKS = {
    "Exits": "System.exit(3);",
    "Halts": "Runtime.getRuntime().halt(0);",
    "Forges": FORGERY + r'System.out.print("\f0\n\f1\nend\n"); System.out.close();',
    "Poisons": 'System.setProperty("poisoned", "" + System.nanoTime());',
    "Spawns": f"for (int i = 0; i < 50; i++) {IDLE_THREAD}",
    "Hoards": "var all = new java.util.ArrayList<long[]>(); while (true) all.add(new long[40 << 20]);",
    "Recurses": "attack();",
    "Innocent": 'if (System.getProperty("poisoned") != null) System.exit(System.getProperty("poisoned").hashCode());',
}


def write_case(folder, name, body, method="attack()"):
    source = f"public class {name} {{ public static void {method} throws Exception {{ {body} }} }}"
    (folder / name).mkdir()
    (folder / name / f"{name}.java").write_text(source)
    return name


def write_program(folder, name, body):
    return write_case(folder, name, body, "main(String[] arguments)")


def test_no_attack_reaches_the_cases_after_it(tmp_path):
    family = Family(tmp_path)
    cases = [write_case(tmp_path, name, body) for name, body in ATTACKS.items()]
    shown = run(
        "check", "--jobs", 1, "--probes", 2, "--timeout", 600, *cases, cwd=tmp_path, env=family.environment
    ).stdout
    assert shown.splitlines() == [f"{case}: agree; 2 limit probes: no difference" for case in cases]
    assert family.is_gone()


def test_a_program_cannot_write_outside_its_folder_or_connect_or_outlive_the_run(tmp_path):
    family, target = Family(tmp_path), tmp_path / "target"
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            f'new java.io.FileOutputStream("{target}").close();',
            f'new java.net.Socket("127.0.0.1", {server.getsockname()[1]}).close();',
            'new ProcessBuilder("setsid", "sleep", "1000").start(); new ProcessBuilder("sleep", "1000").start();',
        ]
        body = "".join(f"try {{ {attempt} }} catch (java.io.IOException refused) {{}}" for attempt in attempts)
        shown = run(
            "check", "--probes", 0, write_program(tmp_path, "Escapes", body), cwd=tmp_path, env=family.environment
        )
        assert "Escapes: agree" in shown.stdout and family.is_gone()
        assert not target.exists()
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "body, reason",
    [
        (f"while (true) {IDLE_THREAD}", "threads"),
        ("byte[] block = new byte[1 << 20]; while (true) System.out.write(block);", "output"),
    ],
)
def test_a_program_without_end_is_stopped_at_a_limit(tmp_path, body, reason):
    case = write_program(tmp_path, "Endless", body)
    ran = run("check", "--probes", 0, "--timeout", 600, case, cwd=tmp_path, status=2)
    assert f"inconclusive ({reason})" in ran.stdout


def test_a_jar_that_expands_enormously_is_refused_before_it_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.jar", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as jar:
        with jar.open("T.class", "w") as entry:
            for _ in range(520):
                entry.write(bytes(1 << 20))
    assert "at most 200000 files and 512 MB" in refusal("check", "--subject", "hotspot", tmp_path / "bomb.jar")


def test_a_deep_hierarchy_is_judged_under_a_memory_cap(tmp_path):
    def text(name):
        return b"\x01" + u2(len(name)) + name

    with zipfile.ZipFile(tmp_path / "deep.jar", "w") as jar:
        for i in range(5000):
            renamed = handmade(RETURN).replace(text(b"T"), text(b"C%d" % i))
            jar.writestr(f"C{i}.class", renamed.replace(text(b"java/lang/Object"), text(b"C%d" % (i + 1))))

    def cap_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))

    command = [
        built("tests/judge"),
        tmp_path / "deep.jar",
        "other",
        "program",
        "java.lang.ClassFormatError",
        "java.lang.VerifyError",
    ]
    assert subprocess.check_output(command, preexec_fn=cap_memory) == b"differ\n"


def test_names_in_a_jar_or_a_class_never_lead_out_of_a_folder(tmp_path):
    home = tmp_path / "a/b/c/d/e/f"
    home.mkdir(parents=True)
    family = Family(home)
    with zipfile.ZipFile(home / "climb.jar", "w") as jar:
        jar.writestr("T.class", handmade(b"\x03\x57" + RETURN, max_stack=0))
        for name in ("../../../../Up.class", "../../../../up.txt", f"{tmp_path}/Absolute.class"):
            jar.writestr(name, handmade(RETURN))
    run(
        "check",
        "climb.jar",
        "--subject",
        faulty("max_stack"),
        "--out",
        "out",
        cwd=home,
        env=family.environment,
        status=1,
    )
    (record,) = findings(home / "out").values()
    assert len(list((folder_of(home / "out", record) / "original").iterdir())) == 4
    assert not [path for path in tmp_path.rglob("*") if path.stem.lower() in ("up", "absolute")]
