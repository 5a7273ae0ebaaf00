"""Write the pinned requirements and the conda environment from pyproject.toml."""

import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

ENVS_DIRECTORY = Path(__file__).parent
PYPROJECT_PATH = ENVS_DIRECTORY.parent / "pyproject.toml"
COMPILE_COMMAND = [
    *[sys.executable, "-m", "uv", "pip", "compile", "--universal", "--python-version=3.11"],
    *["--no-header", "--no-annotate", "--quiet", PYPROJECT_PATH],
]


def compile_requirements(file_name: str, *options: str | Path) -> list[str]:
    """Write `file_name` with uv and return its lines. Existing pins are kept where possible."""
    output_path = ENVS_DIRECTORY / file_name
    subprocess.run([*COMPILE_COMMAND, "--output-file", output_path, *options], check=True)
    return output_path.read_text().splitlines()


pins = compile_requirements("requirements.txt")
constraint_options = "--constraint", ENVS_DIRECTORY / "requirements.txt"
for extra in tomllib.loads(PYPROJECT_PATH.read_text())["project"]["optional-dependencies"]:
    compile_requirements(f"requirements-{extra}.txt", "--extra", extra, *constraint_options)

# Installing through pip gives the same builds, and so the same scores, as outside conda.
environment = {
    "channels": ["conda-forge"],
    "dependencies": ["python=3.11", "pip", {"pip": pins}],
}
(ENVS_DIRECTORY / "pusift.yaml").write_text(yaml.safe_dump(environment, sort_keys=False, width=200))
