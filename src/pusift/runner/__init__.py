"""Everything that depends on Snakemake: launching it, and executing its jobs."""
