"""Input files: discovery, archives, compression, formats, column roles and value parsing."""
