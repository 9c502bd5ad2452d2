"""Hierarchies that are built to be slow to load or to verify."""

import struct
import subprocess
import zipfile

import pytest
from compare import our_verdicts, pack_case
from handmade import POP, RETURN, table, u2

OBJECT = "java/lang/Object"
DEEPEST = 2048
LOADER = """
public class Loader {
    public static void main(String[] args) throws Exception {
        int count = 0;
        try {
            while (true) { Class.forName("T" + count); count++; }
        } catch (StackOverflowError | ClassNotFoundException end) {
            System.out.println(count + " " + end);
        }
    }
}
"""


def type_of(name, superclass=OBJECT, interfaces=(), access=0x21, owners=(), methods=0):
    """Each method reads a field of `this` through each of the owners in turn, for nearly 64 KB."""
    pool = [b"\1" + u2(len(text)) + text for text in (b"Code", b"()V", b"f", b"I")] + [b"\x0c" + u2(3, 4)]

    def add(entry):
        pool.append(entry)
        return len(pool)

    def text(value):
        return add(b"\1" + u2(len(value)) + value.encode())

    def named(value):
        return add(b"\7" + u2(text(value)))

    reads = b"".join(b"\x2a\xb4" + u2(add(b"\x09" + u2(named(owner), 5))) + POP for owner in owners)
    code = reads * (65000 // (len(reads) or 1)) + RETURN
    attributes = table((1, u2(1, 1) + struct.pack(">I", len(code)) + code + u2(0, 0)))
    members = b"".join(u2(2, text(f"m{index}"), 2) + attributes for index in range(methods))
    header = u2(access, named(name), named(superclass), len(interfaces), *map(named, interfaces), 0, methods)
    return name.encode(), b"\xca\xfe\xba\xbe" + u2(0, 61, len(pool) + 1) + b"".join(pool) + header + members + u2(0)


def chain(count):
    return [type_of(f"T{index}", f"T{index - 1}" if index else OBJECT) for index in range(count)]


def ladder(count):
    """Each interface extends the two before it, so the paths to the first are as many as a Fibonacci number."""
    return [type_of(f"T{i}", OBJECT, [f"T{j}" for j in (i - 1, i - 2) if j >= 0], 0x601) for i in range(count)]


def verdict_on_last(classes):
    return our_verdicts(pack_case([], 0) + pack_case(classes[::-1], 1))[0]


@pytest.fixture(scope="module")
def loader(assemble, tmp_path_factory):
    folder = tmp_path_factory.mktemp("loader")
    (folder / "Loader.java").write_text(LOADER)
    return assemble(folder / "Loader.java", out=folder)


@pytest.mark.parametrize("make", [chain, ladder])
def test_vm_loads_a_hierarchy_from_the_top_down_to_the_stated_depth(jvmdiff_java, loader, tmp_path, make):
    with zipfile.ZipFile(tmp_path / "deep.jar", "w") as jar:
        for name, data in make(DEEPEST + 10):
            jar.writestr(f"{name.decode()}.class", data)
    output = subprocess.check_output([jvmdiff_java, "-cp", f"{loader}:{tmp_path}/deep.jar", "Loader"], text=True)
    assert output == "2048 java.lang.StackOverflowError: T2048 has a chain of more than 2048 supertypes\n"


def test_harness_does_not_overflow_its_own_stack():
    assert verdict_on_last(chain(100000)).outcome == "define StackOverflowError"


@pytest.mark.parametrize("owners, outcome", [(1, "ok"), (1000, "link OutOfMemoryError")])
def test_walks_up_a_deep_hierarchy_are_remembered_or_count_as_work(owners, outcome):
    last = type_of("Last", "T1999", owners=[f"T{index}" for index in range(owners)], methods=20)
    assert verdict_on_last([*chain(2000), last]).outcome == outcome
