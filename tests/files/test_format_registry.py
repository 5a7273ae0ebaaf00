from pkgutil import resolve_name
from typing import get_args

import pytest

from pusift.cache.code_digest import digest_code
from pusift.files.formats import FORMATS
from pusift.ingest.settings import FormatName

ENTRY_MODULES = {"tables": "pusift.files.tables", "documents": "pusift.ingest.read"}


@pytest.mark.parametrize("file_format", FORMATS.values(), ids=FORMATS)
def test_format_functions_exist_and_are_covered_by_code_digest(file_format):
    modules = digest_code(ENTRY_MODULES[file_format.output])["modules"]
    for function in filter(None, [file_format.reader, file_format.detector]):
        assert callable(resolve_name(function))
        assert function.partition(":")[0] in modules


def test_format_setting_names_document_formats():
    names = {name for name, entry in FORMATS.items() if entry.output == "documents"}
    assert set(get_args(FormatName)) == names - {"warc", "mailbox"}
