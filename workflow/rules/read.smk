# Every kind of data set with a reader: files → the outputs that its `DatasetKind` lists.
from pusift.study.kinds import KINDS


include: "functions/read.smk"


with exit_on_input_error():
    reader_specs = {name: plan.plan_reading(name) for name in plan.kinds if plan.kinds[name].reader}


# `use rule` cannot compute a rule's name, so these repeat the directives of `run_script`.
for kind_name, kind in KINDS.items():
    if kind.reader:

        rule:
            name:
                f"read_{kind_name}"
            input:
                spec=require_spec(lambda w: reader_specs[w.dataset]),
            output:
                **{Path(name).stem: f"{DATASET}/{name}" for name in kind.outputs},
                inferences=INFERENCES,
            log:
                f"logs/read_{kind_name}/{{dataset}}.log",
            wildcard_constraints:
                dataset=match_any(plan.get_datasets(kind_name)),
            conda:
                ENVIRONMENT
            resources:
                mem_mb=estimate_reader_memory,
                runtime=scale_runtime(0),
            params:
                command=build_command,
            shell:
                SHELL_COMMAND


use rule run_script as report_dataset with:
    input:
        spec=require_spec(lambda w: plan.plan_dataset_report(w.dataset)),
        files=list_dataset_files,
        summaries=lambda w: [SUMMARY.format_map(f) for f in plan.list_main_folds(w.dataset)],
    output:
        part=directory(f"{REPORT_PARTS}/dataset-{{dataset}}"),
    log:
        "logs/report_dataset/{dataset}.log",
    localrule: True
    resources:
        mem_mb=scale_memory(6),
        runtime=scale_runtime(0.02),
