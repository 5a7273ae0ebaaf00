"""Bibliographic exports, with one document per record."""
