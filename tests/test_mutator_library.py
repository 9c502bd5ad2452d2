"""The custom-mutator library, called as AFL++ calls it."""

import io
import re
import subprocess
import time
import zipfile
from ctypes import CDLL, POINTER, byref, c_char_p, c_size_t, c_uint8, c_void_p, string_at
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

PACKED, CLASS, JAR = b"JVD\1", b"\xca\xfe\xba\xbe", b"PK\3\4"


class Mutator:
    def __init__(self, library, seed):
        self.library = library
        self.state = c_void_p(library.afl_custom_init(None, seed))

    def mutate(self, data, other=b"", most=32768):
        out = POINTER(c_uint8)()
        sizes = [c_size_t(size) for size in (len(data), len(other), most)]
        length = self.library.afl_custom_fuzz(self.state, data, sizes[0], byref(out), other, *sizes[1:])
        return string_at(out, length)

    def change(self):
        return self.library.afl_custom_describe(self.state, c_size_t(100)).decode()

    def trim(self, data, is_the_same):
        out = POINTER(c_uint8)()
        step, steps = 0, self.library.afl_custom_init_trim(self.state, data, c_size_t(len(data)))
        while step < steps:
            length = self.library.afl_custom_trim(self.state, byref(out))
            candidate = string_at(out, length)
            data = candidate if is_the_same(candidate) else data
            step = self.library.afl_custom_post_trim(self.state, data is candidate)
        return data

    def chain(self, data, length):
        return list(accumulate(range(length), lambda last, _: self.mutate(last) or last, initial=data))[1:]


@pytest.fixture(scope="module")
def library(build):
    library = CDLL(build / "lib/jvmdiff/libjvmdiff-mutator.so")
    library.afl_custom_init.restype, library.afl_custom_describe.restype = c_void_p, c_char_p
    return library


def jar_of(name, contents):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as jar:
        jar.writestr(name, contents)
    return buffer.getvalue()


def test_every_mutation_is_reached(library, root):
    mutator, data, other, changes = Mutator(library, 1), b"", b"", set()
    tables = "".join(path.read_text() for path in (root / "fuzz/mutate").glob("edit_*.c"))
    wanted = {*re.findall(r'{"([a-z-]+)", \d+, EDIT_', tables), "generate", "breach", "change-bytes"}
    assert len(wanted) > 30
    for _ in range(100_000):
        if mutant := mutator.mutate(data, other):
            changes.add(mutator.change())
            data, other = mutant, data if mutator.change() == "generate" else other
        if changes == wanted:
            break
    assert changes == wanted


def test_a_seed_gives_the_same_mutants_again(library):
    assert (
        Mutator(library, 1).chain(b"", 50) == Mutator(library, 1).chain(b"", 50) != Mutator(library, 2).chain(b"", 50)
    )


@pytest.mark.parametrize("magic, seed", [(PACKED, b"\n"), (CLASS, CLASS + bytes(9)), (JAR, jar_of("a", ""))])
def test_a_mutant_has_the_form_of_its_input(library, magic, seed):
    mutants = Mutator(library, 1).chain(seed, 100)
    # Raw mutation may hit a class file's magic number.
    assert sum(mutant.startswith(magic) for mutant in mutants) > 90 and len(set(mutants)) > 80


def test_a_jar_runs_on_any_jvm(library, java, jvmdiff_java, tmp_path):
    (tmp_path / "input").write_bytes(Mutator(library, 1).chain(jar_of("a", ""), 3)[-1])
    expected, actual = (
        subprocess.check_output([jvm, "-cp", tmp_path / "input", "Main"]) for jvm in (java, jvmdiff_java)
    )
    assert expected == actual and b"T0" in expected and expected.endswith(b"=> end\n")


def test_trimming_drops_what_the_target_does_not_miss(library):
    mutator = Mutator(library, 1)
    data = max(mutator.chain(b"", 20), key=len)
    assert mutator.trim(data, lambda candidate: False) == data
    trimmed = mutator.trim(data, lambda candidate: True)
    assert trimmed.startswith(PACKED) and len(trimmed) < len(data) / 2


@settings(max_examples=500)
@given(
    seed=st.integers(0, 1000),
    form=st.sampled_from([b"", CLASS + bytes(9), jar_of("a", "")]),
    damage=st.lists(st.tuples(st.integers(0, 3000), st.binary(max_size=3), st.integers(0, 3)), max_size=4),
    most=st.integers(0, 8000),
)
def test_damaged_input_gives_a_mutant_that_fits_or_none(library, seed, form, damage, most):
    mutator = Mutator(library, seed)
    data = mutator.mutate(form)
    for at, inserted, removed in damage:
        data = data[:at] + inserted + data[at + removed :]
    assert len(mutator.mutate(data, data, most)) <= most
    assert len(mutator.trim(data, lambda candidate: True)) <= len(data)


def test_an_input_gets_no_more_mutants_once_it_has_had_its_time(library):
    mutator = Mutator(library, 1)
    assert library.afl_custom_queue_get(mutator.state, b"slow") & 0xFF == 1
    time.sleep(1.01)
    assert mutator.mutate(b"") == b""
    assert any(library.afl_custom_queue_get(mutator.state, b"next") and mutator.mutate(b"") for _ in range(10))
