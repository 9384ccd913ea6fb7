"""Reads a spreadsheet, in any of the usual formats, as rows of text."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from python_calamine import CalamineError, CalamineWorkbook

from annotator.formats.files import File

SEPARATORS = "\t;,|"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
LARGEST_UNPACKED = 500_000_000
MOST_CELLS = 20_000_000
TITLE_ROWS = 50  # how far down a header is looked for

Rows = list[list[str]]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Rows


def read_sheets(file: File, language: str, encoding: str | None = None) -> list[Sheet]:
    if file.content.startswith(WORKBOOK_SIGNATURES):
        return _workbook(file)
    text = file.text(language, encoding)
    try:
        separator = max(SEPARATORS, key=lambda separator: _regularity(text, separator))
        return [Sheet("", [[_text(cell) for cell in row] for row in _rows(text, separator, True)])]
    except csv.Error as error:
        raise file.error(f"a quotation mark is out of place or never closed ({error}).") from error


def read_columns(
    file: File, language: str, headers: Mapping[str, Collection[str]], required: Collection[str]
) -> Iterator[tuple[int, dict[str, list[str]]]]:
    """Each row's number and its filled cells by role, under the first header that has the roles.

    `headers` gives each role's usual headings, as `heading` writes them.
    """
    for sheet in read_sheets(file, language):
        for top, header in enumerate(sheet.rows[:TITLE_ROWS]):
            roles = [
                next((role for role, usual in headers.items() if heading(cell) in usual), None)
                for cell in header
            ]
            if set(required) <= set(roles):
                for number, row in enumerate(sheet.rows[top + 1 :], start=top + 2):
                    cells: dict[str, list[str]] = {}
                    for role, cell in zip(roles, row, strict=False):
                        if role and cell:
                            cells.setdefault(role, []).append(cell)
                    if cells and row != header:
                        yield number, cells
                return
    wanted = " and ".join(f"“{role}”" for role in required)
    raise file.error(f"no header row was found. The table needs a column headed {wanted}.")


def heading(cell: str) -> str:
    return re.sub(r"[\W_]+", " ", cell.casefold()).strip()


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _regularity(text: str, separator: str) -> float:
    """How many rows this separator cuts into one same number of cells.

    A table of one column has commas in a few of its rows, so that reading is a candidate too.
    """
    widths = Counter(len(row) for row in islice(_rows(text[:100_000], separator), 200) if row)
    return max((rows if width > 1 else rows / 3 for width, rows in widths.items()), default=0)


def _workbook(file: File) -> list[Sheet]:
    content = io.BytesIO(file.content)
    try:
        if zipfile.is_zipfile(content):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(content).infolist())
            if unpacked > LARGEST_UNPACKED:
                raise file.error(f"it unpacks to over {LARGEST_UNPACKED // 1_000_000} MB.")
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        sheets = [workbook.get_sheet_by_name(name) for name in workbook.sheet_names]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise file.error("this is not a spreadsheet, or it is damaged or cut short.") from error
    if sum(sheet.total_height * sheet.total_width for sheet in sheets) > MOST_CELLS:
        raise file.error(f"it has more than {MOST_CELLS:,} cells.")
    return [
        Sheet(sheet.name, [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)])
        for sheet in sheets
    ]


def _text(cell: object) -> str:
    """A cell as the spreadsheet shows it."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).replace("\ufeff", "").strip()
