# Add your site's account and partition: --default-resources slurm_account=A slurm_partition=P
executor: slurm
jobs: 100
scheduler-subsample: 100  # at least `jobs`
local-cores: 2
retries: 2  # each with twice the memory and time
latency-wait: 60
slurm-status-command: squeue  # needs no accounting database
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
