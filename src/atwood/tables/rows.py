"""Divides a text into rows of cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from atwood.base.errors import InputError
from atwood.tables.cells import is_blank, is_number, number_and_rest, plain

MOST_ROWS = 100_000  # they are kept in the scene file
MOST_COLUMNS = 1000
MOST_CELLS = 1_000_000
TALLEST = 4  # line breaks in one cell
DELIMITERS = ("\t", ";", "|", "，", ",", " ")  # a number may hold the last three, so the others come first
SAMPLE = 20_000  # characters at each end, by which the delimiter is chosen
COMMENT = re.compile(r"(?:#|%|//)(?!N/A|DIV)\s*(?=[^\s,;|])")
JOINED = re.compile(r"[-+.,\deE]+(?:[\s;|]+[-+.,\deE]+)+")
SPACE = re.compile(r"\t|(?<!±)(?<!\+/-)(?<!\+-) (?!±|\+/?-)")  # 1.5 ± 0.1 is one cell
WORD = re.compile(rf'"[^"]*"|[^ \t].*?(?={SPACE.pattern}| [ \t]| $|$)')
TIMESTAMP = re.compile(r"^(\d\d:\d\d:\d\d\.\d{3}) -> ?", re.MULTILINE)  # of Arduino's serial monitor


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]
    is_comment: bool = False
    text: str = ""

    def __getitem__(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    def count_numbers(self) -> int:
        return sum(map(is_number, self.cells))

    @property
    def width(self) -> int:
        return next((count for count in range(len(self.cells), 0, -1) if self.cells[count - 1]), 0)


def rows_of(text: str) -> tuple[list[Row], str]:
    """Those that are not empty, and the delimiter."""
    if (lines := text.rstrip().count("\n")) > MOST_ROWS:
        raise InputError(f"it has {lines:,} rows; keep at most {MOST_ROWS:,}")
    check_count(len(re.split(r"[\s;|,]+", text, maxsplit=3 * MOST_CELLS)) // 3 + 1)  # a number may hold two of these
    try:
        bare = TIMESTAMP.sub("", text)
        delimiter = delimiter_of(bare)
        check_count(lines + (delimiter != " ") * text.count(delimiter))
        rows = list(split(bare.split("\n"), delimiter))
    except csv.Error as error:
        raise InputError(f"it is no table ({error}); check its quotes, or save it as CSV") from None
    if bare != text:
        rows = list(timestamped(rows, text.split("\n"), delimiter))
    check_size(rows)
    if swallowing := next((row for row in rows if any(cell.count("\n") > TALLEST for cell in row.cells)), None):
        raise InputError(f"line {swallowing.line}: a quote is not closed; close or remove it")
    return rows, delimiter


def timestamped(rows: list[Row], lines: list[str], delimiter: str) -> Iterator[Row]:
    """A log's times become its first column. Those of its messages are left out."""
    width = max((row.width for row in rows if row.count_numbers()), default=0)
    for row in rows:
        stamp = TIMESTAMP.match(lines[row.line - 1])
        if any(number_and_rest(cell)[0] for cell in row.cells):
            first = stamp[1] if stamp else "-"
        else:
            first = "clock" if stamp and row.width >= width else ""
        yield replace(row, cells=[first, *row.cells], text=first + delimiter + row.text) if first else row


def check_size(rows: Sequence[Row]) -> None:
    width = max((row.width for row in rows), default=0)
    check_count(width, MOST_COLUMNS, "columns")
    check_count(width * len(rows))


def check_count(count: int, most: int = MOST_CELLS, what: str = "cells") -> None:
    if count > most:
        raise InputError(f"it has more than {most:,} {what}; keep only the {what} that you need")


def delimiter_of(text: str) -> str:
    sample = (text if len(text) < 2 * SAMPLE else f"{text[:SAMPLE]}\n{text[-SAMPLE:]}").split("\n")
    scores = [sum(map(is_divided, split(sample, each))) if each in text else 0 for each in DELIMITERS]
    return next(each for each, score in zip(DELIMITERS, scores, strict=True) if 2 * score >= max(scores))


def is_divided(row: Row) -> bool:
    """Into numbers, gaps and words. A cell with several numbers in it shows a wrong delimiter."""
    numbers = sum(bool(number_and_rest(cell)[0]) for cell in row.cells)
    is_joined = any(JOINED.fullmatch(cell) and not is_number(cell) for cell in row.cells)
    return not row.is_comment and not is_joined and numbers > 0 and numbers + sum(map(is_blank, row.cells)) > 1


def split(lines: list[str], delimiter: str) -> Iterator[Row]:
    """A cell in quotes may run over several lines, as a heading with its unit below it does."""
    comments = [COMMENT.match(line.lstrip(" ")) for line in lines]
    bare = [line.lstrip(" ")[mark.end() :] if mark else line for line, mark in zip(lines, comments, strict=True)]
    reader, number = csv.reader((line + "\n" for line in bare), delimiter=delimiter, skipinitialspace=True), 0
    for cells in map(words_of, bare) if delimiter == " " else reader:
        cells = [plain(cell) for cell in cells]
        if delimiter == "\t":
            cells = [part for cell in cells for part in numbers_in(cell)]
        if any(cells):
            yield Row(number + 1, cells, bool(comments[number]), bare[number])
        number = number + 1 if delimiter == " " else reader.line_num


def words_of(text: str) -> list[str]:
    return [word.strip('"') for word in WORD.findall(text)]


def numbers_in(cell: str) -> list[str]:
    """People mix spaces with their tabs."""
    words = cell.split() if " " in cell and not is_number(cell) else []
    return words if words and all(is_number(word) or is_blank(word) for word in words) else [cell]
