import subprocess
import sys

import pytest

PROGRAM = """
from pusift.cache.code_digest import digest_code
print(digest_code("mine:select")["modules"]["yaml"])
"""


@pytest.mark.slow
def test_local_module_shadows_library_of_same_name(tmp_path):
    (tmp_path / "mine.py").write_text("import yaml")
    digests = set()
    for sign in 1, -1:
        (tmp_path / "yaml.py").write_text(f"SIGN = {sign}")
        digests.add(subprocess.check_output([sys.executable, "-P", "-c", PROGRAM], cwd=tmp_path))
    assert len(digests) == 2
