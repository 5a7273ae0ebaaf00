# Panels: the best cell → a score for each test row → the daily alarms.


include: "functions/panel.smk"


ROW_SCORES = f"{FOLD}/row_scores.parquet"
panels = plan.get_datasets("panel")


# Cells store only their metrics, so the best one is fitted again to score each row.
use rule run_script as score_panel with:
    input:
        **MATRICES,
        spec=require_spec(
            lambda w: plan.plan_cells(
                "score_panel", study.learners, first_learner=study.learners[0]
            )
        ),
        truth=TRUTH,
        names=NAMES,
        members=MEMBERS,
        rankings=RANKINGS,
        holdout=lambda w: (
            CELLS.format_map({**w, "fold": "holdout"})
            if "holdout" in plan.list_fold_names(w.dataset)
            else []
        ),
    output:
        scores=ROW_SCORES,
    log:
        f"logs/score_panel/{FOLD_KEY}.log",
    wildcard_constraints:
        dataset=match_any(panels),
    resources:
        mem_mb=scale_memory(8),
        runtime=scale_runtime(0.2),


use rule run_script as list_alarms with:
    input:
        spec=require_spec(plan_alarms),
        panel=f"{DATASET}/panel.npz",
        details=f"{DATASET}/details.parquet",
        fold=lambda w: [
            pattern.format_map(get_first_fold(w))
            for pattern in (MEMBERS, TRUTH, SUMMARY, ROW_SCORES)
        ],
    output:
        alarms=f"{DATASET}/alarms.csv",
    log:
        "logs/list_alarms/{dataset}.log",
    resources:
        mem_mb=scale_memory(6),
        runtime=scale_runtime(0.02),


rule row_scores:
    input:
        expand_lazily(
            ROW_SCORES, lambda: [f for name in panels for f in plan.list_main_folds(name)]
        ),
