"""Statistical comparison of methods across tasks: confidence intervals, paired tests and ranks."""
