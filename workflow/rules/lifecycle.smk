# The start and end of a run.
from pusift.core.lock import acquire_lock
from pusift.runner.events import clear_events, read_errors
from pusift.runner.fork_server import ADDRESS_VARIABLE, start_server

os.environ.pop(ADDRESS_VARIABLE, None)  # a cluster job inherits it, and cannot reach that server
held_locks = []


onstart:
    with exit_on_input_error():
        held_locks.append(acquire_lock(Path("results/.lock"), reject_for=Path.cwd()))
        clear_events()
    adapter.patch_scheduler()
    if not adapter.deployment_methods:
        scripts = map(get_script_name, adapter.list_pending_inputs("spec"))
        os.environ[ADDRESS_VARIABLE] = start_server(list(scripts))


onerror:
    # Repeat the errors after Snakemake's own messages.
    for error in read_errors():
        print(f"\npusift: error: {error}\n", file=sys.stderr)
