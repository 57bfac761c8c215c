"""A submission's files: a folder or a zip, less what tools have left in it."""

import contextlib
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Container, Iterator
from pathlib import Path, PureWindowsPath
from typing import IO

from senet._base.errors import brief
from senet._contestants import entry_points, system

MAX_BYTES, MAX_FILES = 500 * 2**20, 20_000
MAX_ZIP_DEPTH = 3
CLUTTER = {
    *("__macosx", ".ds_store", "thumbs.db", "desktop.ini", "__pycache__", ".ipynb_checkpoints"),
    *(".git", ".idea", ".vscode", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
    *("venv", ".venv", "site-packages"),
}
# What marks a folder of any name as a Python environment.
ENVIRONMENT_MARKS = "pyvenv.cfg", "conda-meta"


class TooLarge(ValueError):
    """A folder or a zip is past MAX_BYTES or MAX_FILES."""


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)


def is_clutter(path: Path) -> bool:
    return _is_clutter_name(path.name) or any(
        os.path.exists(path / mark) for mark in ENVIRONMENT_MARKS
    )


def _is_clutter_name(name: str) -> bool:
    return name.lower() in CLUTTER or name.startswith(("._", "~$"))


def files_of(folder: Path, skipped: Container[Path] = ()) -> list[Path]:
    """Its files at any depth, in order, but for clutter and for what is `skipped`."""
    files: list[Path] = []
    left, seen = [folder], set()
    while left:
        if (real := (parent := left.pop()).resolve()) not in seen:  # a link may lead back up
            seen.add(real)
            for path in parent.iterdir():
                if not (is_clutter(path) or path in skipped):
                    left += [path] * path.is_dir()
                    files += [path] * path.is_file()
            _check_size(len(files), 0)
    return sorted(files)


@contextlib.contextmanager
def temporary_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="senet-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def copy(source: Path, target: Path) -> None:
    """Copy a folder or a zip into the folder `target`, ready to run.

    A ValueError is the submission's fault, and an OSError is the machine's.
    """
    unpack(source, target)
    make_ready(target)


def make_ready(folder: Path) -> None:
    """Unpack the zips in a copy while no bot is in sight, and see that its `run` can start."""
    files = files_of(folder)
    for _ in range(MAX_ZIP_DEPTH):
        if not any(map(is_zip, files)) or entry_points.candidates(folder, files):
            break
        for archive in filter(is_zip, files):
            unpack(archive, unpacked := archive.with_name(f"{archive.name} unpacked"))
            archive.unlink()
            unpacked.rename(archive)
            files = files_of(folder)
            _check_size(len(files), sum(file.stat().st_size for file in files))
    for file in filter(entry_points.is_run, files):
        # Windows' editors and zips would leave it unable to start.
        if (text := file.read_bytes()).startswith(b"#!"):
            file.write_bytes(text.replace(b"\r\n", b"\n"))
        file.chmod(0o755)


def unpack(source: Path, target: Path) -> None:
    """Put the files of a folder or a zip into the folder `target`."""
    with _blaming(source):
        target.mkdir(parents=True, exist_ok=True)
        if is_zip(source):
            _unzip(source, target)
            return
        files = files_of(source)
        _check_size(len(files), sum(file.stat().st_size for file in files))
        for file in files:
            add_file(file, target / file.relative_to(source))


def add_file(source: Path, target: Path) -> None:
    with _blaming(source), source.open("rb") as contents:
        _check_size(1, (status := source.stat()).st_size)
        _write(target, contents, status.st_mode)


@contextlib.contextmanager
def _blaming(source: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if system.is_machine_trouble(error):
            raise
        name = os.path.basename(error.filename or source)
        raise ValueError(f"{name} cannot be copied: {error.strerror or error}") from None


def _unzip(source: Path, target: Path) -> None:
    try:
        with _open_zip(source) as archive:
            members = _wanted_members(archive, source.name)
            _check_size(len(members), sum(member.file_size for member in members.values()))
            for parts, member in members.items():
                path = target.joinpath(*(os.fsdecode(part.encode()) for part in parts))
                with archive.open(member) as contents:  # which gives no more than `file_size`
                    _write(path, contents, member.external_attr >> 16)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise ValueError(f"{source.name} cannot be unpacked: {error}") from None


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path, metadata_encoding="utf-8")  # macOS does not flag its names so
    except UnicodeDecodeError:
        return zipfile.ZipFile(path)


def _wanted_members(archive: zipfile.ZipFile, name: str) -> dict[tuple[str, ...], zipfile.ZipInfo]:
    """The files that are no clutter, by the parts of their paths."""
    members, environments = {}, set()
    for member in archive.infolist():
        path = PureWindowsPath(member.filename)  # which takes either slash
        if path.anchor or any(not part.strip(". ") or part[1:2] == ":" for part in path.parts):
            raise ValueError(f"{name} would unpack {brief(member.filename)} outside its folder")
        if member.flag_bits & 1:
            raise ValueError(f"{name} needs a password")
        environments |= {
            path.parts[:n] for n, part in enumerate(path.parts) if n and part in ENVIRONMENT_MARKS
        }
        if path.parts and not member.filename.endswith(("/", "\\")):
            members[path.parts] = member
    return {
        parts: member
        for parts, member in members.items()
        if not any(
            _is_clutter_name(part) or parts[:n] in environments for n, part in enumerate(parts)
        )
    }


def _write(path: Path, contents: IO[bytes], mode: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        shutil.copyfileobj(contents, file)
    path.chmod(0o755 if mode & 0o100 else 0o644)


def _check_size(files: int, size: int) -> None:
    if files > MAX_FILES:
        raise TooLarge(f"it holds more than {MAX_FILES:,} files")
    if size > MAX_BYTES:
        raise TooLarge(f"its files come to more than {MAX_BYTES // 2**20} MiB")
