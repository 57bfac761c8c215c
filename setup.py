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

NO_SODIUM_DLL = """senet needs libsodium.dll, and none was found. In a conda environment, run
    conda install -c conda-forge libsodium
or else set SODIUM_PREFIX to a folder that holds the file."""

# Free-threaded Python has no limited API.
ABI3 = not sysconfig.get_config_var("Py_GIL_DISABLED")
# The folder of the Windows Python to build for: this one, or from another system the one named.
WINDOWS = sys.base_prefix if sys.platform == "win32" else os.environ.get("SENET_WINDOWS_PYTHON")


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


def sodium_dll() -> Path:
    named = os.environ.get("SODIUM_PREFIX")
    for prefix in [named] if named else [os.environ.get("CONDA_PREFIX"), WINDOWS]:
        for folder in ("", "bin", "Library/bin") if prefix else ():
            if (dll := Path(prefix or "", folder, "libsodium.dll")).is_file():
                return dll
    raise LinkError(NO_SODIUM_DLL)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class BuildCore(build_ext):
    def get_ext_filename(self, fullname: str) -> str:
        if WINDOWS and ABI3:
            return os.path.join(*fullname.split(".")) + ".pyd"
        # Python 3.15 adds the platform to an abi3 file's name, and older ones do not look for that.
        return re.sub(r"\.abi3-[\w-]+\.so$", ".abi3.so", super().get_ext_filename(fullname))

    def run(self) -> None:
        if not WINDOWS:
            super().run()
            return
        for ext in self.extensions:
            self.build_with_zig(ext, Path(WINDOWS), sodium_dll())

    def build_with_zig(self, ext: Extension, home: Path, sodium: Path) -> None:
        """MSVC lacks the vector types that the engine is written in. Zig carries clang."""
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        Path(self.build_temp).mkdir(parents=True, exist_ok=True)
        built = Path(self.build_temp, target.name)
        python = "python3" if ABI3 else f"python{sysconfig.get_config_var('py_version_nodot')}t"
        macros = [*ext.define_macros] if ABI3 else [("Py_GIL_DISABLED", "1")]
        command = [sys.executable, "-m", "ziglang", "cc", "-target", "x86_64-windows-gnu"]
        command += ["-shared", "-s", "-DNDEBUG", "-fwrapv", *ext.extra_compile_args]
        # Zig turns the 512-bit registers off, even in the functions that ask for AVX-512.
        command += ["-Xclang", "-target-feature", "-Xclang", "+evex512"]
        command += [f"-D{name}={value}" for name, value in macros]
        command += [f"-I{folder}" for folder in (*ext.include_dirs, home / "include")]
        command += [*ext.sources, sodium, home / "libs" / f"{python}.lib"]
        subprocess.run([*command, "-o", built], check=True)
        # Python looks for an extension's libraries beside it.
        for file in (built, sodium):
            shutil.copy(file, target.parent)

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
    paths = (path for part in ("engine", "py") for path in Path("csrc", part).glob(pattern))
    return sorted(path.as_posix() for path in paths)


wheel_tags = {"py_limited_api": "cp311"} if ABI3 else {}
if WINDOWS:
    wheel_tags["plat_name"] = "win_amd64"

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
    options={"bdist_wheel": wheel_tags},
)
