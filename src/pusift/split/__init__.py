"""Sampling of tasks (P, U and a test set) from a data set, and the featurizer interface."""
