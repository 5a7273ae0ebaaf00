"""The entry point of every job. It uses the same pusift package that planned the job."""

import _socket  # importing `socket` would add half to this script's run time
import os
import sys


def submit_job(address: str, arguments: list[str]) -> int | None:
    """Run the job in the fork server. Returns its exit status, or None if it was killed."""
    server = _socket.socket(_socket.AF_UNIX)
    server.connect(address)
    server.sendall(os.fsencode("\0".join([os.getcwd(), *arguments])))  # noqa: PTH109
    server.shutdown(_socket.SHUT_WR)
    return next(iter(server.recv(1)), None)


def import_package(directory: str) -> None:
    """Import pusift by path, because a conda environment has only its dependencies."""
    from importlib.util import module_from_spec, spec_from_file_location

    # The rounding of a threaded sum depends on the thread count, and scores must not.
    for library in "OPENBLAS", "MKL":
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"  # discovery reads every installed package
    spec = spec_from_file_location("pusift", f"{directory}/__init__.py")
    assert spec and spec.loader
    sys.modules["pusift"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["pusift"])


def main(package_directory: str, script: str, *arguments: str) -> int:
    address = script != "--serve" and os.environ.get("PUSIFT_JOB_SERVER")
    if address and (status := submit_job(address, [script, *arguments])) is not None:
        return status
    import_package(package_directory)
    from pusift.errors import JobError
    from pusift.runner.execution import report_failure, run_job
    from pusift.runner.fork_server import serve_jobs

    if address:
        report_failure(JobError(f"{script} was killed, possibly for lack of memory."), sys.stderr)
        return 1
    return serve_jobs(*arguments) if script == "--serve" else run_job(script, *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
