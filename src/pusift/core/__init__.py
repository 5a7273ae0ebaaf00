"""Matrices, storage, hashing, locking and settings, shared by all other packages."""
