"""`auto`: a PU learner without hyperparameters to set, which estimates its own performance."""
