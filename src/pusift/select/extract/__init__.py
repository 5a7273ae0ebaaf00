"""Extractors, which construct new features from the input features."""
