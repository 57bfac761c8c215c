"""What running a contestant needs that Windows and the other systems give in different ways."""

import errno
import mmap
import os
import shlex
import subprocess
import sys
from typing import Any

_MACHINE_TROUBLE = {
    *(errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO),
    *(errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN),
}


def is_machine_trouble(error: OSError) -> bool:
    """Whether the machine has run out of something, which is no bot's fault."""
    return error.errno in _MACHINE_TROUBLE


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE
    # JOBOBJECT_EXTENDED_LIMIT_INFORMATION is 18 words, with its flags in the third.
    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE, _SET_QUOTA_AND_TERMINATE = 9, 0x2000, 0x0101

    def _checked(result: int) -> wintypes.HANDLE:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return wintypes.HANDLE(result)

    class Group:
        """Processes that die together, and when this one does: a job object."""

        def __init__(self) -> None:
            self._job = _checked(_kernel.CreateJobObjectW(None, None))
            limits = (ctypes.c_uint64 * 18)(0, 0, _KILL_ON_JOB_CLOSE)
            size = ctypes.sizeof(limits)
            _checked(_kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, size))

        def start(self, command: list[str], **options: Any) -> subprocess.Popen[bytes]:
            flags = subprocess.CREATE_NEW_PROCESS_GROUP  # so that Ctrl-C comes to us alone
            child = subprocess.Popen(command, creationflags=flags, **options)
            # This fails only for one that has ended already.
            if handle := _kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, child.pid):
                _kernel.AssignProcessToJobObject(self._job, wintypes.HANDLE(handle))
                _kernel.CloseHandle(wintypes.HANDLE(handle))
            return child

        def kill(self) -> None:
            _kernel.CloseHandle(self._job)

    def new_shared_memory(size: int) -> tuple[mmap.mmap, str, tuple[int, ...]]:
        """The memory, its name, and the descriptors that a child must get and we then close."""
        name = f"senet-{os.urandom(8).hex()}"
        return open_shared_memory(name, size), name, ()

    def open_shared_memory(name: str, size: int) -> mmap.mmap:
        return mmap.mmap(-1, size, tagname=name)

    def is_program_name(name: str) -> bool:
        return name.lower().endswith((".exe", ".bat", ".cmd"))

    def is_program(path: str) -> bool:
        return os.path.isfile(path) and is_program_name(path)

    def split_command(text: str) -> list[str]:
        return shlex.split(text.replace("\\", "\\\\"))

else:
    import signal
    import tempfile
    from typing import IO

    class Group:
        """Processes that die together, and when this one does: a process group with a watchdog."""

        def __init__(self) -> None:
            # Its input closes when this process ends, however that comes.
            self._watchdog = subprocess.Popen(
                ("/bin/sh", "-c", "read line; kill -9 0"),
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                process_group=0,
            )

        def start(self, command: list[str], **options: Any) -> subprocess.Popen[bytes]:
            return subprocess.Popen(command, process_group=self._watchdog.pid, **options)

        def kill(self) -> None:
            os.killpg(self._watchdog.pid, signal.SIGKILL)
            self._watchdog.communicate()

    def new_shared_memory(size: int) -> tuple[mmap.mmap, str, tuple[int, ...]]:
        """The memory, its name, and the descriptors that a child must get and we then close."""
        with _unnamed_file() as file:
            file.write(bytes(size))  # a sparse file on a full disk would give a bus error later
            file.flush()
            descriptor = os.dup(file.fileno())
        return mmap.mmap(descriptor, size), str(descriptor), (descriptor,)

    def _unnamed_file() -> IO[bytes]:
        if hasattr(os, "memfd_create"):  # which needs no disk
            return open(os.memfd_create("senet"), "r+b")
        return tempfile.TemporaryFile()

    def open_shared_memory(name: str, size: int) -> mmap.mmap:
        return mmap.mmap(int(name), size)

    def is_program_name(name: str) -> bool:
        """Whether a program may have this name. From Windows, every file can look executable."""
        return "." not in name

    def is_program(path: str) -> bool:
        return os.path.isfile(path) and os.access(path, os.X_OK)

    def split_command(text: str) -> list[str]:
        return shlex.split(text)
