cores: all
scheduler: greedy  # the solver costs more than the jobs that it schedules
max-inventory-time: 0  # a directory listing would miss the job specs that are written after it
keep-going: true
rerun-incomplete: true
nolock: true  # the workflow takes a lock that a crash cannot leave behind
