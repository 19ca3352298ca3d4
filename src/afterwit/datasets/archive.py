"""Measuring a workbook from its raw XML, which takes a second where openpyxl would take minutes."""

from typing import IO
from zipfile import ZipFile

from afterwit.core.errors import InputError
from afterwit.datasets import limits

_STEP = 2**20
_BYTES_PER_CHARACTER = 10  # at most, as in &#x10FFFF;


def check_archive(archive: ZipFile, source: str) -> None:
    if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
        raise InputError(
            f"{source} unpacks to more than {limits.UNPACKED_BYTES // 10**6} MB, which is the limit. "
            "Save the sheet as CSV UTF-8."
        )
    for member in archive.infolist():
        if member.file_size > _STEP and member.filename.startswith(("xl/worksheets/", "xl/sharedStrings")):
            with archive.open(member) as part:
                _check_part(part, source, member.filename)


def _check_part(part: IO[bytes], source: str, name: str) -> None:
    """The counts are low if anything, so what passes here may still be refused as it is read."""
    rows = cells = untagged = 0
    while xml := part.read(_STEP):
        untagged = 0 if b"<" in xml else untagged + len(xml)
        if untagged > _BYTES_PER_CHARACTER * limits.CELL_CHARACTERS:
            raise limits.cell_too_long(source, name)
        rows += sum(b"</v>" in row or b"</is>" in row for row in xml.split(b"</row>")[:-1])
        cells += xml.count(b"</c>") + xml.count(b"</si>")
        height = max(rows - 1, 1)
        if height > limits.ROWS or cells > limits.CELLS + limits.COLUMNS:
            limits.check_shape(source, rows=height, columns=-(-cells // height))
