import pytest

from pusift.core.lock import acquire_lock
from pusift.errors import LockError


def test_held_lock_is_rejected_until_closed(tmp_path):
    lock_file = tmp_path / "results/.lock"
    with acquire_lock(lock_file), pytest.raises(LockError) as raised:
        acquire_lock(lock_file, reject_for=tmp_path)
    assert raised.value.path == str(tmp_path)
    with acquire_lock(lock_file, reject_for=tmp_path) as lock:
        assert not lock.closed
