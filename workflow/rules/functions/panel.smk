# The functions of ../panel.smk.


def get_first_fold(wildcards):
    return plan.list_main_folds(wildcards.dataset)[0]


def plan_alarms(wildcards):
    budget, fold = panels[wildcards.dataset].alarms_per_day, get_first_fold(wildcards)
    return JobSpec("list_alarms", {"alarms_per_day": budget, "fold": FOLD.format_map(fold)})
