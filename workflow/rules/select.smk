# P ∪ U → vocabulary statistics → each selector's ranking or components.
from pusift.select.methods import SINGLE_PASS_SELECTORS, get_selector

VOCABULARY = f"{FOLD}/vocabulary.parquet"
plan_ranking = cache(plan.plan_ranking)


use rule run_script as count_vocabulary with:
    input:
        spec=require_spec(JobSpec("count_vocabulary")),
        train=MATRICES["train"],
        names=NAMES,
    output:
        vocabulary=VOCABULARY,
    log:
        f"logs/count_vocabulary/{FOLD_KEY}.log",
    priority: get_fold_priority
    localrule: True
    resources:
        mem_mb=scale_memory(2),
        runtime=scale_runtime(0.01),


use rule run_script as rank_features with:
    input:
        **MATRICES,
        spec=require_spec(lambda w: plan_ranking(w.selector)),
        vocabulary=VOCABULARY,
    output:
        ranking=RANKING,
    log:
        f"logs/rank_features/{FOLD_KEY}/{{selector}}.log",
    priority: get_fold_priority
    resources:
        # An extractor also holds dense components.
        mem_mb=lambda w, input, attempt: scale_memory(4)(w, input, attempt)
        + 2000 * get_selector(w.selector).is_extractor,
        runtime=scale_runtime(0.2),


use rule rank_features as filter_features with:
    wildcard_constraints:
        selector=match_any(SINGLE_PASS_SELECTORS),
    localrule: True


ruleorder: filter_features > rank_features


rule vocabulary:
    input:
        expand_lazily(VOCABULARY, plan.list_folds),


rule rankings:
    input:
        [expand_lazily(ranking, plan.list_folds) for ranking in RANKINGS],
