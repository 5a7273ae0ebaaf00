"""Wrapper and hybrid methods, which search for the subset that maximizes a learner's score."""
