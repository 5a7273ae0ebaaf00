import signal


def pytest_configure():
    # A shell starts background jobs with SIGINT ignored, and subprocesses would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
