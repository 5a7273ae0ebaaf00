# The functions of ../report.smk.


def list_parts(*names):
    return [f"{REPORT_PARTS}/{name}" for name in names]


def plan_selector_report(wildcards):
    parameters = study.model_dump(include={"selectors", "sizes"})
    return JobSpec("report_selectors", parameters | {"folds": plan.list_main_folds()})


def build_provenance_command(wildcards, input, output):
    """Add the specs and downloads of all upstream jobs as inputs."""
    files = adapter.list_upstream_inputs("record_provenance")
    return build_command(wildcards, input, output) + [
        f"input:{name}={file}"
        for name, parent in [("specs", SPEC_DIRECTORY), ("downloads", "downloads")]
        for file in files
        if file.startswith(f"{parent}/")
    ]
