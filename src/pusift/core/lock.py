"""Exclusive file locks. The kernel releases them when the process exits, so none goes stale."""

import fcntl
from pathlib import Path
from typing import IO

from pusift.errors import LockError


def acquire_lock(lock_file: Path, *, reject_for: Path | None = None) -> IO[str]:
    """Lock `lock_file` and return it open. Closing it releases the lock.

    Blocks while another process holds the lock. If `reject_for` is given, raises a `LockError` for
    that directory instead.
    """
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    file = lock_file.open("w")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | (fcntl.LOCK_NB if reject_for else 0))
    except BlockingIOError:
        file.close()
        raise LockError(
            f"{reject_for} is locked by another pusift process. Wait for it to exit, or use "
            "another directory.",
            path=reject_for,
        ) from None
    return file
