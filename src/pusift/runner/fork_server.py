"""A server that imports the libraries once and forks a process for each local job.

Most jobs take less time than importing NumPy, Arrow and Numba. Without the server, as on cluster
nodes, each job starts its own interpreter and gives the same result.
"""

import atexit
import fcntl
import gc
import io
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, NoReturn

from pusift.core.paths import JOB_ENTRY_POINT
from pusift.runner.execution import load_script, run_job

ADDRESS_VARIABLE = "PUSIFT_JOB_SERVER"
"""The environment variable from which scripts/run_job.py reads the server's socket path."""

_INITIALIZERS = {"pusift.core.storage": "initialize_arrow", "pusift.core.jit": "initialize_numba"}


def start_server(scripts: Sequence[str]) -> str:
    """Start the server unless it is running, and have it preload `scripts`.

    Returns its socket path, or "" if it cannot start. The server exits with this process.
    """
    address, stdin = _spawn_server()
    if stdin:
        with suppress(BrokenPipeError):  # its jobs will report that it has exited
            stdin.write(f"{' '.join(scripts)}\n".encode())
    return address


@cache
def _spawn_server() -> tuple[str, IO[bytes] | None]:
    directory = tempfile.mkdtemp(prefix="pusift-")  # accessible only to this user
    atexit.register(shutil.rmtree, directory, ignore_errors=True)  # in case the server fails early
    address = f"{directory}/jobs"
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(address)
        except OSError:  # a socket path is limited to about 100 bytes
            return "", None
        listener.listen(socket.SOMAXCONN)
        server = subprocess.Popen(
            [sys.executable, *JOB_ENTRY_POINT, "--serve", str(listener.fileno())],
            bufsize=0,
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | {"OMP_NUM_THREADS": "1"},
        )
    atexit.register(server.communicate)
    return address, server.stdin


def serve_jobs(descriptor: str) -> NoReturn:
    """Accept jobs on the socket `descriptor` until stdin closes. Its lines list scripts to load."""
    listener, stdin = socket.socket(fileno=int(descriptor)), io.FileIO(0)
    streams: list[Any] = [listener, stdin]
    pending_scripts: list[str] = []
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the clean-up below runs
    gc.disable()  # imports create little garbage, and a collection would copy every shared page
    with suppress(KeyboardInterrupt):
        while True:
            ready, _, _ = select.select(streams, [], [], 0 if pending_scripts else None)
            if stdin in ready:
                if not (line := stdin.readline()):
                    break
                pending_scripts = line.decode().split()
            elif ready:
                _fork_job(listener)
            else:
                _preload_script(pending_scripts.pop(0))
    shutil.rmtree(Path(listener.getsockname()).parent)
    _reap_children()
    os._exit(0)  # interpreter shutdown would delay Snakemake's exit


def _fork_job(listener: socket.socket) -> None:
    connection, _ = listener.accept()
    with connection, connection.makefile("rb") as request:
        directory, *arguments = os.fsdecode(request.read()).split("\0")
        _preload_script(arguments[0])
        if not os.fork():
            listener.close()
            _run_child(connection, directory, arguments)
    _reap_children()


def _run_child(connection: socket.socket, directory: str, arguments: list[str]) -> NoReturn:
    try:
        os.chdir(directory)
        gc.freeze()
        gc.enable()
        # Snakemake cancels a job by terminating its client, whose disconnection raises SIGIO.
        signal.signal(signal.SIGIO, signal.default_int_handler)
        fcntl.fcntl(connection, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(connection, fcntl.F_SETFL, os.O_ASYNC)
        status = run_job(*arguments)
        sys.stdout.flush()
        connection.sendall(bytes([status]))
    finally:
        os._exit(0)


def _preload_script(script: str) -> None:
    with suppress(Exception):  # the job will raise the same error, and report it
        load_script(script)
        for name in _INITIALIZERS.keys() & sys.modules.keys():
            getattr(sys.modules[name], _INITIALIZERS[name])()


def _reap_children() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
