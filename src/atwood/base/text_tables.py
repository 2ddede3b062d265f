"""Cells of text, set in aligned columns."""

from collections.abc import Sequence


def lines_of(columns: Sequence[Sequence[str]], words: int = 0) -> list[str]:
    """The first columns are `words`, set to the left; the others are set to the right. A rule follows the headings."""
    widths = [max(map(len, column)) for column in columns]
    aligned = [
        [cell.ljust(width) if index < words else cell.rjust(width) for cell in (column[0], "-" * width, *column[1:])]
        for index, (column, width) in enumerate(zip(columns, widths, strict=True))
    ]
    return ["  ".join(row).rstrip() for row in zip(*aligned, strict=True)]
