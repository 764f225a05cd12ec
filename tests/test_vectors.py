"""Each body of the vector header against the plain C one, where there are tools to run it."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastgrid

HEADERS = Path(fastgrid.__file__).parent / "_core" / "base"
IS_X86 = platform.machine() == "x86_64"
BODIES = {
    "SSE2": (["cc"], [], IS_X86),
    "AVX2": (["cc", "-mavx2"], [], "fastgrid._core.query.kernels_avx2" in sys.modules),
    "NEON": (["aarch64-linux-gnu-gcc", "-static"], ["qemu-aarch64"], True),
}


def run(compiler, emulator, folder):
    if not all(map(shutil.which, [compiler[0], *emulator])) or not (HEADERS / "vectors.h").exists():
        pytest.skip(f"needs {compiler[0]} {' '.join(emulator)} and a checkout")
    source, program = Path(__file__).with_name("vectors_check.c"), folder / "check"
    flags = ["-O2", "-ffp-contract=off", "-fno-strict-aliasing", f"-I{HEADERS}"]
    subprocess.run([*compiler, *flags, source, "-o", program, "-lm"], check=True)
    return subprocess.check_output([*emulator, program], text=True).strip().split(" ", 1)


@pytest.mark.parametrize("body", BODIES)
def test_the_same_bits_as_plain_c(body, tmp_path):
    compiler, emulator, can_run = BODIES[body]
    if not can_run:
        pytest.skip("not on this processor")
    expected, name = run(["cc", "-DFASTGRID_PORTABLE"], [], tmp_path)
    assert name == "plain C"
    assert run(compiler, emulator, tmp_path) == [expected, body]
