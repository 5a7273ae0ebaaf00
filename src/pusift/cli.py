"""The `pusift` command. Each subcommand imports its dependencies only when it runs."""

import argparse
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pusift.errors import InputError

_OPTION_SETTINGS = ("text", "id", "decimal", "encoding")
"""The study keys that `find` and `predict` take as options of the same name."""


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after SIGINT
    try:
        if arguments[:1] == ["run"]:  # not parsed here, because every option is Snakemake's
            from pusift.runner.launch import run_workflow

            run_workflow(arguments[1:])
        else:
            options = vars(_build_parser().parse_args(arguments))
            options.pop("command")(**options)
    except (InputError, OSError) as error:
        message = str(error)
        if isinstance(error, InputError) and error.setting in _OPTION_SETTINGS:
            message = (
                message if arguments[0] == "run" else error.format_message(f"--{error.setting}")
            )
        print(
            f"pusift: error: {message}", *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr
        )
        return 1
    except KeyboardInterrupt:
        print("pusift: interrupted. Run the same command to resume.", file=sys.stderr)
        return 130
    return 0


def _run_find(**options: Any) -> None:
    from pusift.find.request import FindRequest
    from pusift.find.run import run_find
    from pusift.find.summary import format_summary

    summary, output = run_find(FindRequest(**options)), options["output"]
    print(*format_summary(summary), sep="\n")
    print(f"See {output / 'found.csv'} and {output / 'report.html'}. Model: {output / 'model'}")
    _print_warning(summary["warning"])


def _run_predict(**options: Any) -> None:
    from pusift.find.predict import predict_files

    counts = predict_files(**options)
    notes = "".join(f"; {note}: {count:,}" for note, count in counts.notes.most_common(5))
    result = f"Predicted {counts.positive_count:,} of {counts.row_count:,} positive{notes}."
    print(f"{result} See {options['output']}", file=sys.stderr)  # the output may be stdout
    _print_warning(counts.warning)


def _print_warning(warning: str) -> None:
    if warning:
        sys.stdout.flush()
        print(f"pusift: warning: {warning}", file=sys.stderr)


class _VersionAction(argparse.Action):
    """Like argparse's own, but it looks up the version only when the option is given."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        from pusift import __version__

        print(f"pusift {__version__}")
        parser.exit()


def _build_parser() -> argparse.ArgumentParser:
    description = "Learn from positive and unlabeled data."
    parser = argparse.ArgumentParser(prog="pusift", description=description)
    flag: dict[str, Any] = {"nargs": 0, "default": argparse.SUPPRESS}
    parser.add_argument(
        "--version", action=_VersionAction, **flag, help="show the version and exit"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    commands.add_parser("run", help="run a study; accepts every Snakemake option")

    def add_command(name: str, function: Any, purpose: str) -> Any:
        command = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        command.set_defaults(command=function)
        return command.add_argument

    paths: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "PATH", "required": True}
    find = add_command("find", _run_find, "rank an unlabeled set, given labelled positives")
    find("--positive", **paths, help="the labelled positives: files, directories or archives")
    find("--unlabeled", "--unlabelled", **paths, help="the unlabeled set")
    find("--output", type=Path, metavar="DIR", required=True, help="for the results and a cache")
    find("--kind", help="text or table (default: detected from the files)")
    find("--ignore", nargs="+", action="extend", metavar="COLUMN", help="table columns to exclude")
    find("--language", help="of the text: a name, an ISO code or none (default: english)")
    find("--learner", help="any built-in learner (default: auto)")
    find("--seed", type=int, help="default: 0")
    find("--cores", type=int, help="default: all")
    find("--configfile", type=Path, metavar="FILE", help="further settings, as in a study file")

    predict = add_command("predict", _run_predict, "apply a saved model to new documents or rows")
    predict("model", type=Path, help="the `model` directory that find wrote")
    predict("paths", nargs="+", metavar="PATH", help="files, directories or archives")
    predict("--output", type=Path, metavar="FILE", required=True, help="the CSV file to write")
    predict("--explain", action="store_true", help="add a snippet and the top contributions")

    for add in find, predict:
        add(
            "--text",
            dest="text_column",
            action="append",
            metavar="COLUMN",
            help="a text column; repeat it to join several",
        )
        add("--encoding", help="the character encoding of the files (default: detected)")
        add("--id", dest="id_column", metavar="COLUMN", help="the column of row ids")
        add("--decimal", choices=[".", ","], metavar="MARK", help="a table's decimal separator")
    return parser
