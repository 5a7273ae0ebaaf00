# The rule from which the others inherit.


rule run_script:
    """Run the script that the job spec in `input.spec` names."""
    log:
        "logs/run_script.log",
    conda:
        ENVIRONMENT
    params:
        command=build_command,
    shell:
        SHELL_COMMAND
