"""Our VM passes the whole conformance suite, in both of its modes."""

import pytest
from conftest import BUILD


@pytest.mark.jvmdiff(subjects=["vm", "vm:plain"], options=["--timeout=300"], program=BUILD / "bin/jvmdiff")
def test_the_vm_conforms(jvm_case):
    jvm_case.check()


@pytest.mark.jvmdiff("../ci/hotspot-crashes", subjects=["vm"], program=BUILD / "bin/jvmdiff")
def test_the_vm_links_the_hierarchies_that_crash_hotspot(jvm_case):
    jvm_case.check()
