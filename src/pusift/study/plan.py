"""The tasks of a study, and the specs of the jobs that split, rank and fit them."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import product
from typing import Any

from pusift.cache.code_digest import digest_code
from pusift.cache.job_spec import JobSpec
from pusift.core.hashing import digest_json
from pusift.core.method import Method
from pusift.learn.methods import get_learner_methods, normalize_learner_name
from pusift.select.methods import get_selector
from pusift.split.settings import PuDataset
from pusift.study.kinds import KINDS, DatasetKind
from pusift.study.layout import decode_topic, encode_topic
from pusift.study.schema import Study
from pusift.tables.plan import digest_inputs, list_table_files

_MAX_FIT_THREADS = 8
_CELL_CODE = ("pusift.evaluate.cells", "pusift.learn.two_step.combination")
"""The code that a cached cell depends on besides its learner. It excludes the job script."""


class Plan:
    def __init__(self, study: Study, list_topics: Callable[[str], list[str]]) -> None:
        """`list_topics` is called only for data sets with `topics: all`."""
        self.study = study
        self.pu_datasets = {n: d for n, d in study.datasets.items() if isinstance(d, PuDataset)}
        self.kinds: dict[str, DatasetKind] = {n: KINDS[d.kind] for n, d in study.datasets.items()}
        self._list_topics = list_topics

    def get_datasets(self, kind: str) -> dict[str, Any]:
        return {name: entry for name, entry in self.study.datasets.items() if entry.kind == kind}

    def list_tasks(self) -> list[dict[str, Any]]:
        """Return the wildcards of each task and seed."""
        return [
            {"dataset": name, "task": task, "split": split, "seed": seed}
            for name in self.pu_datasets
            for task, split, seed in product(
                self._list_task_names(name), self._get_splits(name), self.study.seeds
            )
        ]

    def list_folds(self, name: str | None = None) -> list[dict[str, Any]]:
        """Return the wildcards of every fold, or of the folds called `name`."""
        return [
            task | {"fold": fold}
            for task in self.list_tasks()
            for fold in self.list_fold_names(task["dataset"])
            if name in (None, fold)
        ]

    def list_main_folds(self, dataset: str | None = None) -> list[dict[str, Any]]:
        """Return the fold that the report shows of each task, or of each task of `dataset`."""
        tasks = (task for task in self.list_tasks() if dataset in (None, task["dataset"]))
        return [task | {"fold": self.list_fold_names(task["dataset"])[0]} for task in tasks]

    def list_fold_names(self, dataset: str) -> list[str]:
        if self.pu_datasets[dataset].get_sources().keys() == {"positive", "unlabeled"}:
            return ["holdout"]
        return ["full", "holdout"] if self.study.estimates else ["full"]

    def count_fit_threads(self, core_count: int) -> int:
        """Use several threads only if there are fewer fitting jobs than cores."""
        if any(d.labeled and d.topics == "all" for d in self.pu_datasets.values()):
            return 1
        return min(max(core_count // max(len(self.list_folds()), 1), 1), _MAX_FIT_THREADS)

    @cached_property
    def analyzer_arguments(self) -> dict[str, Any]:
        text = self.study.text
        return {"stop_list": text.stop_list(), "stemmer": text.stemmer, "tokens": text.tokens}

    def plan_reading(self, name: str) -> JobSpec:
        dataset, kind = self.study.datasets[name], self.kinds[name]
        sources = {key: entries for key in kind.input_keys if (entries := getattr(dataset, key))}
        files = {key: list_table_files(entries) for key, entries in sources.items()}
        parameters = self._dump_dataset(name, str(kind.reader), set(kind.downstream_keys))
        parameters["files"] = {key: [file.model_dump() for file in files[key]] for key in files}
        digests = digest_inputs(file for group in files.values() for file in group)
        return JobSpec(
            "read_dataset", parameters, [str(kind.reader), parameters["settings_class"]], digests
        )

    def plan_dataset_report(self, name: str) -> JobSpec:
        function = str(self.kinds[name].report)
        parameters = self._dump_dataset(name, function, set())
        parameters["seeds"] = self.study.seeds
        return JobSpec("report_dataset", parameters, [function, parameters["settings_class"]])

    def plan_featurizer(self, script: str, name: str, **parameters: Any) -> JobSpec:
        featurizer = str(self.kinds[name].featurizer)
        settings = self.pu_datasets[name].get_featurizer_settings(self.analyzer_arguments)
        parameters |= {"featurizer": featurizer, "settings": settings}
        return JobSpec(script, parameters, [featurizer])

    def plan_split(self, wildcards: Mapping[str, str]) -> JobSpec:
        name, topic = wildcards["dataset"], decode_topic(wildcards["task"])
        split = self._get_splits(name)[wildcards["split"]]
        return self.plan_featurizer("split_task", name, topic=topic, split=split)

    def plan_ranking(self, name: str) -> JobSpec:
        method = get_selector(name)
        settings, targets = self.resolve_methods({name: method})
        sizes = self.study.sizes if method.uses_sizes else []
        return JobSpec("rank_features", {"settings": settings[name], "sizes": sizes}, targets)

    def plan_cells(self, script: str, learners: list[str], **parameters: Any) -> JobSpec:
        """Each learner gets a digest of its own, so that a change to one refits only its cells."""
        entries, all_targets = {}, set()
        for name in learners:
            settings, targets = self.resolve_learner(name)
            digest = digest_json(settings, targets, digest_code(*_CELL_CODE, *targets))
            entries[name] = {"settings": settings, "digest": digest}
            all_targets.update(targets)
        parameters |= {"selectors": self.study.selectors, "sizes": self.study.sizes}
        return JobSpec(script, parameters | {"learners": entries}, sorted(all_targets))

    def plan_scores(self) -> JobSpec:
        order = {"dataset": list(self.pu_datasets), "seed": self.study.seeds}
        order |= {"selector": self.study.selectors, "learner": self.study.learners}
        return JobSpec("collect_scores", {"order": order, "folds": self.list_folds()})

    def resolve_learner(self, name: str) -> tuple[dict[str, Any], list[str]]:
        return self.resolve_methods(get_learner_methods(normalize_learner_name(name)))

    def resolve_methods(self, methods: Mapping[str, Method]) -> tuple[dict[str, Any], list[str]]:
        """Return the settings by method name, and the code targets, including wrapped learners."""
        settings, targets = {}, []
        for name, method in methods.items():
            values = method.settings.model_validate(self.study.settings.get(name, {}))
            settings[name] = values.model_dump(mode="json")
            targets.append(method.target)
            if wrapped := values.get_wrapped_learner():
                targets += self.resolve_learner(wrapped)[1]
        return settings, targets

    def _dump_dataset(self, name: str, function: str, excluded: set[str]) -> dict[str, Any]:
        entry = self.study.datasets[name]
        dataset = entry.model_dump(mode="json", exclude_unset=True, exclude=excluded)
        settings_class = f"{type(entry).__module__}:{type(entry).__qualname__}"
        return {"function": function, "settings_class": settings_class, "dataset": dataset}

    def _list_task_names(self, name: str) -> list[str]:
        dataset = self.pu_datasets[name]
        if not dataset.labeled:
            return [encode_topic([name])]
        if dataset.topics == "all":
            return [encode_topic([label]) for label in self._list_topics(name)]
        return list(dict.fromkeys(map(encode_topic, dataset.topics)))

    def _get_splits(self, name: str) -> dict[str, Any]:
        dataset = self.pu_datasets[name]
        return dataset.split.get_variants() if dataset.labeled else {"given": None}
