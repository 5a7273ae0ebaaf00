"""The capability indices and control charts of a process, and their output tables."""

from dataclasses import dataclass

import pyarrow as pa

from pusift.core.interval import Interval
from pusift.process.capability import capability
from pusift.process.charts import Chart, control_charts
from pusift.process.settings import ProcessDataset
from pusift.process.subgroups import SigmaEstimate, Subgroups


@dataclass(frozen=True)
class ProcessAnalysis:
    subgroups: Subgroups
    mean: float
    sigma_within: SigmaEstimate
    sigma_overall: float
    indices: dict[str, tuple[Interval, Interval]]
    """Each index from `sigma_within` and from `sigma_overall`. Empty without a specification."""
    charts: dict[str, Chart]

    def to_capability_table(self) -> pa.Table:
        header = ["index", "value", "lower", "upper", "overall", "overall_lower", "overall_upper"]
        rows = [(name, *within, *overall) for name, (within, overall) in self.indices.items()]
        return pa.table({name: [row[i] for row in rows] for i, name in enumerate(header)})

    def to_chart_table(self) -> pa.Table:
        return pa.concat_tables(
            _build_chart_rows(name, chart) for name, chart in self.charts.items()
        )


def analyze_process(subgroups: Subgroups, dataset: ProcessDataset) -> ProcessAnalysis:
    values, sigma_within = subgroups.baseline_values, subgroups.sigma(dataset.sigma)
    mean, sigma_overall = float(values.mean()), float(values.std(ddof=1))
    indices = {}
    if dataset.specification:
        arguments = len(values), dataset.specification, dataset.confidence
        df = sigma_within.degrees_of_freedom if dataset.freedom == "effective" else None
        within = capability(mean, sigma_within.value, *arguments, df)
        overall = capability(mean, sigma_overall, *arguments)
        indices = {name: (within[name], overall[name]) for name in within}
    charts = control_charts(subgroups, dataset.sigma, dataset.width, dataset.run)
    return ProcessAnalysis(subgroups, mean, sigma_within, sigma_overall, indices, charts)


def _build_chart_rows(name: str, chart: Chart) -> pa.Table:
    groups = chart.subgroups
    columns = {"chart": [name] * len(groups.names), "subgroup": groups.names, "size": groups.sizes}
    columns |= {"baseline": groups.in_baseline.astype(int), "value": chart.values}
    columns |= {"centre": chart.center, "lower": chart.lower, "upper": chart.upper}
    return pa.table(columns | {"signal": chart.signals})
