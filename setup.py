"""Builds the C extension, and finds libsodium for it."""

import ctypes.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import LinkError

NO_SODIUM = """senet needs the libsodium library, and none was found. Install it with one of:
    sudo apt install libsodium23           (Debian, Ubuntu)
    sudo dnf install libsodium             (Fedora)
    brew install libsodium pkg-config      (macOS)
    conda install -c conda-forge libsodium
or set SODIUM_PREFIX to the folder that holds lib/libsodium.*"""

# Free-threaded Python has no limited API.
ABI3 = not sysconfig.get_config_var("Py_GIL_DISABLED")


def link_to(library: Path) -> list[str]:
    return [str(library), f"-Wl,-rpath,{library.parent}"]


def sodium_under(prefix: str) -> list[str] | None:
    lib = Path(prefix, "lib").resolve()
    for pattern in ("libsodium.so*", "libsodium*.dylib", "libsodium.a"):
        for library in sorted(lib.glob(pattern)):
            return link_to(library)
    return None


def sodium_link_args() -> list[str]:
    """Only the library is needed: csrc/engine/base/crypto.h stands in for its headers."""
    if prefix := os.environ.get("SODIUM_PREFIX"):
        if args := sodium_under(prefix):
            return args
        raise LinkError(f"SODIUM_PREFIX is {prefix}, but there is no lib/libsodium.* in it")
    if (prefix := os.environ.get("CONDA_PREFIX")) and (args := sodium_under(prefix)):
        return args
    if shutil.which("pkg-config"):
        found = subprocess.run(
            ["pkg-config", "--libs", "libsodium"], capture_output=True, text=True
        )
        if found.returncode == 0:
            return shlex.split(found.stdout)
    if sys.platform == "linux" and (name := ctypes.util.find_library("sodium")):
        # Conda's Python gives a whole path for a library in its own environment.
        return link_to(Path(name)) if os.path.isabs(name) else [f"-l:{name}"]
    raise LinkError(NO_SODIUM)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class BuildCore(build_ext):
    def get_ext_filename(self, fullname: str) -> str:
        # Python 3.15 adds the platform to an abi3 file's name, and older ones do not look for that.
        return re.sub(r"\.abi3-[\w-]+\.so$", ".abi3.so", super().get_ext_filename(fullname))

    def build_extension(self, ext: Extension) -> None:
        ext.extra_link_args = sodium_link_args()
        compile_in_turn = self.compiler.compile

        # setuptools runs whole extensions side by side, but never the files of one.
        def compile_side_by_side(files: list[str], **options: object) -> list[str]:
            with ThreadPoolExecutor(self.parallel or core_count()) as pool:
                return list(pool.map(lambda file: compile_in_turn([file], **options)[0], files))

        self.compiler.compile = compile_side_by_side
        super().build_extension(ext)


def sources(pattern: str) -> list[str]:
    return sorted(path.as_posix() for path in Path("csrc").glob(pattern))


setup(
    ext_modules=[
        Extension(
            "senet._core",
            sources("**/*.c"),
            depends=sources("**/*.h"),
            include_dirs=["csrc"],
            libraries=["m"],
            define_macros=[("Py_LIMITED_API", "0x030B0000")] if ABI3 else [],
            py_limited_api=ABI3,
            # Fused multiply-adds round differently, and every machine must play the same moves.
            extra_compile_args=["-std=c11", "-O3", "-ffp-contract=off", "-fvisibility=hidden"],
        )
    ],
    cmdclass={"build_ext": BuildCore},
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if ABI3 else {},
)
