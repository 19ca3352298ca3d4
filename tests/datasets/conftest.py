import openpyxl
import pytest

from afterwit.datasets import find_columns, read_cases, read_table


@pytest.fixture
def save(tmp_path):
    """Save text or bytes, or a workbook given as rows by sheet name."""

    def save(name, content):
        path = tmp_path / name
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def pairs(save):
    """The inputs and answers that a file gives."""

    def pairs(name, content, **options):
        table = read_table(save(name, content), **options)
        return [(case.input, case.expected) for case in read_cases(table, find_columns(table)).cases]

    return pairs
