"""Compiles the core.

FASTGRID_BUILD=checked makes a test build, for gcc or clang: with assertions, AddressSanitizer and
UBSan and, but for the AVX2 kernels, plain C in place of every builtin and vector instruction.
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
BUILD = os.environ.get("FASTGRID_BUILD", "")
if BUILD not in ("", "checked"):
    sys.exit(f"FASTGRID_BUILD is {BUILD!r}; set it to 'checked', or leave it out")
IS_CHECKED = BUILD == "checked"

compile_flags, link_flags = [], []
if IS_CHECKED:
    link_flags = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
    compile_flags = ["-g1", "-fno-wrapv", *link_flags]
elif sys.platform != "win32":
    compile_flags = ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math"]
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
        """Cython runs only now, as an sdist has no need of it."""
        cores = os.process_cpu_count()
        self.parallel = self.parallel or cores
        self.extensions.sort(key=lambda extension: ".kernels_" not in extension.name)  # slow first
        translations = cythonize(
            self.extensions,
            build_dir="build/cython",
            nthreads=cores if CAN_FORK else 0,
            compiler_directives={"language_level": 3, "cdivision": True, "auto_pickle": False},
        )
        for extension, translation in zip(self.extensions, translations, strict=True):
            extension.sources, extension.depends = translation.sources, translation.depends
        super().build_extensions()


def extension_for(source: Path) -> Extension:
    is_kernel, is_avx2 = source.stem.startswith("kernels_"), source.stem.endswith("_avx2")
    flags = compile_flags + AVX2 * (is_avx2 and IS_X86)
    if IS_CHECKED:
        flags += ["-O1" if is_kernel else "-O0"]  # to be quick to compile
        macros = ["FASTGRID_CHECKED"] + ["FASTGRID_PORTABLE"] * (not is_avx2)
    else:
        flags += INLINING * (is_kernel and sys.platform != "win32")
        macros = ["CYTHON_WITHOUT_ASSERTIONS"]
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[HEADERS.as_posix()],
        depends=[header.as_posix() for header in HEADERS.glob("*.h")],
        define_macros=[(macro, "1") for macro in macros],
        extra_compile_args=flags,
        extra_link_args=link_flags,
    )


setup(
    ext_modules=[extension_for(source) for source in sorted(Path("fastgrid").rglob("*.pyx"))],
    cmdclass={"build_ext": BuildCore},
)
