"""Rendering of report sections to an offline HTML page, figure files and table files."""
