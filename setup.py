"""Compiles the core. FASTGRID_BUILD, a comma-separated list, selects test builds.

checked   assertions, AddressSanitizer and UBSan (gcc or clang)
portable  plain C in place of every compiler builtin and vector instruction
"""

import multiprocessing
import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

HEADERS = Path("fastgrid/_core/base")
switches = set(filter(None, os.environ.get("FASTGRID_BUILD", "").split(",")))
if unknown := switches - {"checked", "portable"}:
    sys.exit(f"FASTGRID_BUILD has {sorted(unknown)}; it takes 'checked' and 'portable'")

macros = [(f"FASTGRID_{switch.upper()}", "1") for switch in sorted(switches)]
compile_flags, link_flags = [], []
if "checked" in switches:
    link_flags = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
    compile_flags = ["-O1", "-g1", "-fno-wrapv", *link_flags]
else:
    macros.append(("CYTHON_WITHOUT_ASSERTIONS", "1"))
    if sys.platform != "win32":
        level = "-O1" if switches else "-O3"  # test builds are to be quick to compile
        compile_flags = [level, "-g0", "-fno-math-errno", "-fno-trapping-math"]
if sys.platform != "win32":
    # Fused multiply-adds would round differently from one processor to the next.
    compile_flags += ["-ffp-contract=off", "-Wno-unused-function"]

# The loop is many small functions, more than gcc inlines by default. clang ignores these.
INLINING = [
    "--param=inline-unit-growth=400",
    "--param=max-inline-insns-single=1000",
    "--param=large-function-growth=400",
    "--param=max-completely-peeled-insns=1000",  # a tile's row
]
IS_X86 = sysconfig.get_platform().endswith(("x86_64", "amd64"))
# platform.h checks at run time for all that these allow.
AVX2 = ["/arch:AVX2"] if sys.platform == "win32" else ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt"]

# Cython's workers must be forked, as a build frontend's script cannot be imported again.
CAN_FORK = sys.platform == "linux"
if CAN_FORK:
    multiprocessing.set_start_method("fork", force=True)


class BuildCore(build_ext):
    def build_extensions(self) -> None:
        self.parallel = self.parallel or os.process_cpu_count()
        self.extensions.sort(key=lambda extension: ".kernels_" not in extension.name)  # slow first
        super().build_extensions()

    def build_extension(self, extension: Extension) -> None:
        if ".kernels_" in extension.name:
            extension.extra_compile_args = [
                *compile_flags,
                *(INLINING if sys.platform != "win32" else ()),
                *(AVX2 if extension.name.endswith("_avx2") and IS_X86 else ()),
            ]
        super().build_extension(extension)


setup(
    ext_modules=cythonize(
        [
            Extension(
                ".".join(source.with_suffix("").parts),
                [source.as_posix()],
                include_dirs=[HEADERS.as_posix()],
                depends=[header.as_posix() for header in HEADERS.glob("*.h")],
                define_macros=macros,
                extra_compile_args=compile_flags,
                extra_link_args=link_flags,
            )
            for source in sorted(Path("fastgrid").rglob("*.pyx"))
        ],
        build_dir="build/cython",
        nthreads=os.process_cpu_count() if CAN_FORK else 0,
        compiler_directives={"language_level": 3, "cdivision": True, "auto_pickle": False},
    ),
    cmdclass={"build_ext": BuildCore},
)
