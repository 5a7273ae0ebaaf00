"""Every use of Snakemake's private API. tests/runner/test_snakemake_internals.py checks each."""

import threading
from pathlib import Path
from typing import Any


def run_snakemake() -> None:
    """Run Snakemake's command line on `sys.argv`, and exit with its status."""
    from snakemake.cli import main

    main()


class WorkflowAdapter:
    """The parts of a Snakefile's `workflow` object that the rules use."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.config_files: list[Path] = list(workflow.config_settings.configfiles)
        self.config_overrides: dict[str, Any] = workflow.config_settings.config
        self.core_count: int = workflow.resource_settings.cores or 1
        self.deployment_methods = {m.name for m in workflow.deployment_settings.deployment_method}
        self.is_main_process: bool = workflow.is_main_process

    def patch_scheduler(self) -> None:
        """Work around two faults of the scheduler for which there is no option."""
        scheduler, rate = self._workflow.scheduler, self._workflow.scheduling_settings
        # The default rate limit starts a repeating timer per job, which delays the exit.
        limit = rate.max_jobs_per_timespan
        if limit and (limit.max_jobs, limit.timespan) == (100, 1):
            scheduler.job_rate_limiter = None
        # The SIGTERM handler acquires this lock, and deadlocks if the main thread holds it.
        scheduler._lock = threading.RLock()

    def list_pending_inputs(self, name: str) -> list[str]:
        """Return the input `name` of one pending job per rule, in the order of the rules."""
        jobs = {job.rule.name: job for job in self._workflow.dag.needrun_jobs()}
        files = (jobs[r.name].input.get(name) for r in self._workflow.rules if r.name in jobs)
        return [str(file) for file in files if file]

    def list_upstream_inputs(self, rule_name: str) -> list[str]:
        """Return the input files of all jobs on which the rule `rule_name` depends."""
        dag = self._workflow.dag
        targets = [job for job in dag.jobs if job.rule.name == rule_name]
        upstream = set(dag.bfs(dag.dependencies, *targets)) - set(targets)
        return sorted({str(file) for job in upstream for file in job.input})
