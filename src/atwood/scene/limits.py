"""How much a scene may hold. All is counted before the work that it would cause."""

from atwood.base.errors import InputError

MOST_BYTES = 256 << 20
MOST_TYPED = 8 << 20  # of a file that is not strict JSON, which is read a hundred times more slowly
MOST_MEMBERS = 200_000  # bodies, and likewise elements, parameters, materials and pairs
MOST_HIDDEN = 100_000  # the links of all ropes
MOST_ASSEMBLED, MOST_COUNTED = 5000, 1000  # bodies in one mechanism: to assemble it, and to count its freedom
MOST_IN_FILE = {"objects": 1_000_000, "lists": 3_000_000, "values": 30_000_000}
SIGNS = {"objects": "{", "lists": "[", "values": ","}


def check_count(what: str, count: int, most: int) -> None:
    if count > most:
        raise InputError(f"the scene has {count:,} {what}, and may have {most:,}; use fewer")


def check_text(text: str) -> None:
    for what, sign in SIGNS.items():
        check_count(f"JSON {what}", text.count(sign), MOST_IN_FILE[what])
