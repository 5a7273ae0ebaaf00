"""Fitting and scoring the cells of a study."""
