# Scores → the parts of the report → one HTML page, and the provenance record.
from pusift.cache.job_spec import SPEC_DIRECTORY
from pusift.study.report.plan import describe_data
from pusift.study.report.plan import describe_design
from pusift.study.report.plan import get_report_title
from pusift.study.report.plan import resolve_study


include: "functions/report.smk"


report: "../report/workflow.rst"


DATASET_PARTS = list_parts(*(f"dataset-{name}" for name in plan.kinds if plan.kinds[name].report))
CRAWL_PARTS = list_parts("crawls") if crawls else []
PARTS = DATASET_PARTS
if plan.pu_datasets:
    PARTS = [*list_parts("summary", "comparisons", "selectors"), *PARTS, *list_parts("data")]
PARTS = [*PARTS, *CRAWL_PARTS, *list_parts("inferences", "provenance")]


use rule run_script as report_summary with:
    input:
        **SCORES,
        spec=require_spec(JobSpec("report_summary", {"design": describe_design(plan)})),
    output:
        part=directory(f"{REPORT_PARTS}/summary"),
    log:
        "logs/report_summary.log",
    priority: 1  # the slowest part, so the others run beside it
    localrule: True


use rule run_script as report_comparisons with:
    input:
        **SCORES,
        spec=require_spec(JobSpec("report_comparisons", {"design": describe_design(plan)})),
    output:
        part=directory(f"{REPORT_PARTS}/comparisons"),
    log:
        "logs/report_comparisons.log",
    localrule: True


use rule run_script as report_selectors with:
    input:
        spec=require_spec(plan_selector_report),
        names=expand_lazily(NAMES, plan.list_main_folds),
        train=expand_lazily(MATRICES["train"], plan.list_main_folds),
        rankings=lambda w: [r.format_map(fold) for fold in plan.list_main_folds() for r in RANKINGS],
    output:
        part=directory(f"{REPORT_PARTS}/selectors"),
    log:
        "logs/report_selectors.log",
    localrule: True


use rule run_script as report_data with:
    input:
        **SCORES,
        spec=require_spec(JobSpec("report_data", describe_data(plan))),
        rows=expand(ROWS, dataset=plan.pu_datasets),
        skipped=expand(SKIPPED, dataset=plan.pu_datasets),
    output:
        part=directory(f"{REPORT_PARTS}/data"),
        cells=f"{REPORT_PARTS}/cells.json",
    log:
        "logs/report_data.log",
    localrule: True


use rule run_script as report_inferences with:
    input:
        spec=require_spec(JobSpec("report_inferences", {"datasets": list(study.datasets)})),
        inferences=expand(INFERENCES, dataset=study.datasets),
    output:
        part=directory(f"{REPORT_PARTS}/inferences"),
    log:
        "logs/report_inferences.log",
    localrule: True


use rule run_script as record_provenance with:
    input:
        spec=require_spec(lambda w: JobSpec("record_provenance", {"study": resolve_study(plan)})),
        scores=[*SCORES.values(), *list_parts("selectors")] if plan.pu_datasets else [],
        parts=DATASET_PARTS + CRAWL_PARTS,
    output:
        record=report("results/provenance.json", "../report/provenance.rst", category="Report"),
        part=directory(f"{REPORT_PARTS}/provenance"),
    log:
        "logs/record_provenance.log",
    localrule: True
    params:
        command=build_provenance_command,


use rule run_script as assemble_report with:
    input:
        spec=require_spec(
            JobSpec(
                "assemble_report",
                get_report_title(plan) | {"parts": PARTS},
                resource_digests=digest_resources(TEMPLATES),
            )
        ),
        parts=PARTS,
        cells=rules.report_data.output.cells if plan.pu_datasets else [],
    output:
        page=report(REPORT_PAGE, "../report/page.rst", category="Report"),
        figures=report(
            directory("results/report/figures"),
            "../report/figure.rst",
            category="Figures",
            patterns=["{name}.png"],
        ),
        tables=report(
            directory("results/report/tables"),
            "../report/table.rst",
            category="Tables",
            patterns=["{name}.csv"],
        ),
    log:
        "logs/assemble_report.log",
    localrule: True


rule provenance:
    input:
        rules.record_provenance.output.record,
