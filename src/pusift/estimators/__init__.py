"""scikit-learn estimators that wrap the functions of the workflow. Import them from `pusift`."""
