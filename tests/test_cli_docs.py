"""The shell sessions in the manual give the output that they show."""

import doctest
import os
import re
import shlex
import shutil
import subprocess

import pytest
from cli_support import COMMAND, ROOT, environment


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", ["command-line.md", "map-formats.md", "rasters.md"])
def test_shell_examples(page, tmp_path):
    shutil.copytree(ROOT / "examples" / "maps", tmp_path / "examples" / "maps")
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    sessions = "".join(re.findall(r"```console\n(.*?)```", text, re.DOTALL))
    examples = re.split(r"^\$ ", sessions, flags=re.MULTILINE)[1:]
    assert examples
    for example in examples:
        command, _, shown = example.partition("\n")
        printed = subprocess.run(
            f'fastgrid() {{ {shlex.join(COMMAND)} "$@"; }}; {command}',
            shell=True,
            cwd=tmp_path,
            env=environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ).stdout
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
