from pusift.errors import ColumnError
from pusift.runner.events import clear_events, read_errors, read_events, record_error, record_event


def test_errors_round_trip_once_with_type_and_attributes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clear_events()
    error = ColumnError("Two columns\nmatch.", path="a.csv", setting="text", expected="one of them")
    record_error(error)
    record_event("progress", "batches: 1 of 2")
    record_error(error)
    (restored,) = read_errors(tmp_path)
    assert (type(restored), vars(restored), str(restored)) == (ColumnError, vars(error), str(error))
    assert read_events("progress") == ["batches: 1 of 2"]
