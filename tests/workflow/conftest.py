import pytest

from .sandbox import Sandbox


@pytest.fixture(scope="session")
def completed_sandbox(tmp_path_factory):
    sandbox = Sandbox.create_files(tmp_path_factory.mktemp("completed"))
    assert sandbox.run_workflow().fitted_count == 8
    return sandbox


@pytest.fixture
def sandbox(completed_sandbox, tmp_path):
    """A copy of the completed study and its checkout, at a path with a space."""
    return completed_sandbox.copy_to(tmp_path / "moved here")
