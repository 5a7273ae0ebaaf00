from pusift.study.plan import Plan
from pusift.study.report.plan import resolve_study
from pusift.study.schema import Study


def test_resolve_study_removes_credentials_and_query_from_url():
    source = {"url": "https://me:word@example.org/a.csv?token=1", "sha256": "0" * 64}
    study = Study.model_validate({"datasets": {"news": {"labeled": source}}})
    (resolved,) = resolve_study(Plan(study, None))["datasets"]["news"]["labeled"]
    assert resolved["url"] == "https://example.org/a.csv"
