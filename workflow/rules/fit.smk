# Rankings → fitted cells → the score table.
BASELINES = f"{FOLD}/baselines.json"
PRIOR = f"{FOLD}/prior.json"

with exit_on_input_error():
    cell_spec = plan.plan_cells("fit_cells", study.learners)


# One job fits all cells of a fold, because they share most of their work and each takes milliseconds.
use rule run_script as fit_cells with:
    input:
        **MATRICES,
        spec=require_spec(cell_spec),
        truth=TRUTH,
        rankings=RANKINGS,
    output:
        cells=CELLS,
    log:
        f"logs/fit_cells/{FOLD_KEY}.log",
    priority: get_fold_priority
    threads: plan.count_fit_threads(adapter.core_count)
    resources:
        mem_mb=scale_memory(4),
        runtime=scale_runtime(1),


use rule fit_cells as fit_combination with:
    input:
        **MATRICES,
        spec=require_spec(lambda w: plan.plan_cells("fit_cells", [w.learner])),
        truth=TRUTH,
        rankings=RANKINGS,
    output:
        cells=f"{FOLD}/cells/{{learner}}.parquet",
    log:
        f"logs/fit_combination/{FOLD_KEY}/{{learner}}.log",


use rule run_script as score_baselines with:
    input:
        **MATRICES,
        spec=require_spec(JobSpec("score_baselines")),
        truth=TRUTH,
    output:
        baselines=BASELINES,
    log:
        f"logs/score_baselines/{FOLD_KEY}.log",
    localrule: True
    resources:
        mem_mb=scale_memory(3),
        runtime=scale_runtime(0.05),


use rule score_baselines as estimate_prior with:
    input:
        spec=require_spec(JobSpec("estimate_prior")),
        train=MATRICES["train"],
    output:
        prior=PRIOR,
    log:
        f"logs/estimate_prior/{FOLD_KEY}.log",


use rule run_script as collect_scores with:
    input:
        spec=require_spec(lambda w: plan.plan_scores()),
        cells=expand_lazily(CELLS, plan.list_folds),
        summaries=expand_lazily(SUMMARY, plan.list_main_folds),
        baselines=expand_lazily(BASELINES, lambda: plan.list_folds("full")),
        priors=expand_lazily(PRIOR, lambda: plan.list_folds("holdout")),
    output:
        parquet=SCORES["scores"],
        csv="results/scores.csv",
        tasks=SCORES["tasks"],
    log:
        "logs/collect_scores.log",
    localrule: True


rule cells:
    input:
        expand_lazily(CELLS, plan.list_folds),


rule scores:
    input:
        rules.collect_scores.output,
