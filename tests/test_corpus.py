"""Our VM passes the whole conformance suite, in both of its modes."""

import pytest
from conftest import BUILD


@pytest.mark.jvmdiff(subjects=["vm", "vm:plain"], options=["--timeout=300"], program=BUILD / "bin/jvmdiff")
def test_the_vm_conforms(jvm_case):
    jvm_case.check()


@pytest.mark.jvmdiff("../ci/hotspot-faults", subjects=["vm"], program=BUILD / "bin/jvmdiff")
def test_the_vm_keeps_to_the_specification_where_hotspot_cannot_be_followed(jvm_case):
    jvm_case.check()
