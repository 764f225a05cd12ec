"""Compiles the core. FASTGRID_BUILD, a comma-separated list, selects test builds.

checked   assertions, AddressSanitizer and UBSan (gcc or clang)
portable  plain C in place of every compiler builtin and x86 intrinsic
"""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CORE = Path("fastgrid/_core")
switches = set(filter(None, os.environ.get("FASTGRID_BUILD", "").split(",")))
if unknown := switches - {"checked", "portable"}:
    sys.exit(f"FASTGRID_BUILD has {sorted(unknown)}; it takes 'checked' and 'portable'")

macros = [("FASTGRID_PORTABLE", "1")] if "portable" in switches else []
link_flags = []
if "checked" in switches:
    macros.append(("FASTGRID_CHECKED", "1"))
    link_flags = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
    compile_flags = ["-O1", "-g1", "-fno-wrapv", *link_flags]
else:
    macros.append(("CYTHON_WITHOUT_ASSERTIONS", "1"))
    compile_flags = (
        [] if sys.platform == "win32" else ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math"]
    )
if sys.platform != "win32":
    # Fused multiply-adds would round differently from one processor to the next.
    compile_flags.append("-ffp-contract=off")


class BuildCore(build_ext):
    def build_extension(self, extension: Extension) -> None:
        on_x86 = sysconfig.get_platform().endswith("x86_64")
        if extension.name.endswith("_avx2") and on_x86:
            extension.extra_compile_args = [*compile_flags, "-mavx2", "-mbmi", "-mbmi2", "-mlzcnt"]
        super().build_extension(extension)


setup(
    ext_modules=cythonize(
        [
            Extension(
                ".".join(source.with_suffix("").parts),
                [source.as_posix()],
                include_dirs=[CORE.as_posix()],
                depends=[(CORE / "platform.h").as_posix()],
                define_macros=macros,
                extra_compile_args=compile_flags,
                extra_link_args=link_flags,
            )
            for source in sorted(Path("fastgrid").rglob("*.pyx"))
        ],
        build_dir="build/cython",
        compiler_directives={"language_level": 3, "cdivision": True, "auto_pickle": False},
    ),
    cmdclass={"build_ext": BuildCore},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
