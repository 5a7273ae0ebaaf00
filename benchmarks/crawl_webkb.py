"""Run the diabetes study from crawl to report, on WebKB pages served on loopback with faults.

WebKB has no diabetes pages, so its student pages are listed under that topic.
"""

import argparse
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml
from loopback import (
    LoopbackServer,
    close_connection,
    serve_delayed,
    serve_infinite_body,
    serve_page,
    serve_redirect,
    serve_sequence,
    serve_status,
)

from pusift.core.paths import ROOT

DIABETES_TOPIC = "Health/Conditions_and_Diseases/Diabetes"


def serve_dump(
    server: LoopbackServer, pages: Iterable[tuple[bytes, str]], origin_count: int, directory: Path
) -> None:
    """Serve (HTML, topic) `pages`, a fifth with a fault, and write their dump to `directory`."""
    origins = [server.add_origin() for _ in range(origin_count)]
    closed_origin = server.reserve_origin()
    for origin in origins:
        server.add_route(
            f"{origin}/robots.txt", serve_page("User-agent: *\nDisallow: /private", "text/plain")
        )
    site_rows, topic_ids = [], {}
    for index, (html, topic) in enumerate(pages):
        origin, valid = origins[index // 50 % origin_count], serve_page(html)
        url, handler = f"{origin}/{index}", valid
        match index % 50:
            case 0:
                handler = serve_redirect(
                    server.add_route(f"{origins[index % 7 % origin_count]}/moved/{index}", valid)
                )
            case 1:
                handler = serve_sequence(serve_status(429, {"Retry-After": "1"}), valid)
            case 2:
                handler = serve_sequence(serve_status(502), valid)
            case 3:
                handler = serve_sequence(close_connection, serve_delayed(0.3, valid))
            case 4:
                handler = serve_status(500)
            case 5:
                handler = serve_status(404)
            case 6:
                url = f"{closed_origin}/{index}"
            case 7:
                url = f"{origin}/private/{index}"
            case 8:
                handler = serve_infinite_body(use_gzip=index % 100 > 50)
            case 9:
                handler = serve_infinite_body(b".", interval=0.2)
        topic_id = topic_ids.setdefault(topic, len(topic_ids))
        site_rows.append(f"{server.add_route(url, handler)}\tTitle\tDescription\t{topic_id}\n")

    dump_directory = directory / "curlie-rdf"
    dump_directory.mkdir(parents=True)
    (dump_directory / "rdf-Top-c.tsv").write_text("".join(site_rows))
    (dump_directory / "rdf-Top-s.tsv").write_text(
        "".join(f"{i}\t{topic}\t0\t\t\t\n" for topic, i in topic_ids.items())
    )
    shutil.make_archive(str(directory / "curlie-rdf-all"), "gztar", directory, dump_directory.name)
    shutil.rmtree(dump_directory)


def make_diabetes_study(**crawl: float) -> dict:
    """Return the bundled diabetes study with the `crawl` settings, and loopback allowed."""
    study = yaml.safe_load((ROOT / "config/studies/diabetes.yaml").read_text())
    return study | {"crawl": {"allow_private": True, **crawl}}


def read_webkb(archive: Path) -> Iterator[tuple[bytes, str]]:
    with tarfile.open(archive) as tar:
        for member in filter(tarfile.TarInfo.isreg, tar):
            content, label = tar.extractfile(member).read(), member.name.split("/")[1]
            if content.startswith((b"MIME-Version", b"Date:", b"Server:", b"HTTP/")):
                content = content.replace(b"\r\n", b"\n").partition(b"\n\n")[2]
            yield content, DIABETES_TOPIC if label == "student" else f"Reference/{label}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "archive", type=Path, help="a tar archive of webkb/<class>/<university>/<page>"
    )
    parser.add_argument("directory", type=Path, help="a new working directory")
    options, snakemake_arguments = parser.parse_known_args()
    with LoopbackServer() as server:
        serve_dump(server, read_webkb(options.archive), 166, options.directory)
        study = make_diabetes_study(delay=0.1, timeout=2)
        (options.directory / "study.yaml").write_text(yaml.safe_dump(study))
        command = [sys.executable, "-m", "pusift", "run", "--configfile", "study.yaml"]
        sys.exit(subprocess.run(command + snakemake_arguments, cwd=options.directory).returncode)


if __name__ == "__main__":
    main()
