usage:
  mandatory-flags:
    desc: Install the library beside Snakemake first, with `pip install .` in a clone.
    flags: --configfile config/config.yaml
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
