# A data set → P, U and a test set for each task and seed.


# A checkpoint cannot inherit from a rule, so this repeats the directives of `run_script`.
checkpoint list_topics:
    """Only for `topics: all`. The rest of the grid follows from the study file."""
    input:
        spec=require_spec(JobSpec("list_topics")),
        rows=ROWS,
    output:
        topics=f"{DATASET}/topics.json",
    log:
        "logs/list_topics/{dataset}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        command=build_command,
    shell:
        SHELL_COMMAND


use rule run_script as split_task with:
    input:
        spec=require_spec(plan.plan_split),
        rows=ROWS,
        records=get_records_file,
    output:
        **MATRICES,
        truth=TRUTH,
        names=NAMES,
        members=MEMBERS,
        summary=SUMMARY,
    log:
        f"logs/split_task/{FOLD_KEY}.log",
    priority: get_fold_priority
    localrule: True
    resources:
        mem_mb=scale_memory(4),
        runtime=scale_runtime(0.01),


rule splits:
    input:
        expand_lazily(MATRICES["train"], plan.list_folds),
