"""A program's text, and the problems found in it."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from atwood.base.errors import InputError
from atwood.base.spans import Span

MOST_BYTES = 1 << 20
MOST_PROBLEMS = 30


@dataclass(frozen=True, slots=True)
class Problem:
    span: Span
    reason: str


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    text: str

    @staticmethod
    def of(text: str, name: str) -> "Source":
        if len(text) > MOST_BYTES:
            raise InputError(f"{name}: larger than {MOST_BYTES >> 20} MiB; check that it is a Lusine program")
        return Source(name, re.sub(r"\r\n?", "\n", text.removeprefix("\N{BYTE ORDER MARK}")))

    @staticmethod
    def read(path: str | os.PathLike[str]) -> "Source":
        try:
            with Path(path).open("rb") as file:
                content = file.read(4 * MOST_BYTES + 4)
            return Source.of(content.decode(json.detect_encoding(content)), str(path))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}; check the path") from None
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise InputError(f"{path}:{line}: this is not {error.encoding.upper()} text; save it as UTF-8") from None
        except (TypeError, ValueError):
            raise InputError(f'{path!r:.60} is not a path; give the name of a file, such as "ball.lusine"') from None

    def line(self, span: Span) -> int:
        return self.text.count("\n", 0, span.start) + 1

    def describe(self, problem: Problem) -> str:
        """The place, the reason, and the line with carets under it."""
        span = problem.span
        line, column = self.line(span), span.start - self.text.rfind("\n", 0, span.start)
        shown, carets = span.excerpt(self.text, width=160).split("\n")
        return f"{self.name}:{line}:{column}: {problem.reason}\n{line:5} | {shown}\n{'':5} | {carets}"

    def refusal(self, problems: Iterable[Problem]) -> InputError:
        ordered = sorted(problems, key=lambda problem: problem.span.start)
        heading = [f"{len(ordered)} problems in {self.name}"] if len(ordered) > 1 else []
        rest = [f"and {len(ordered) - MOST_PROBLEMS} more"] if len(ordered) > MOST_PROBLEMS else []
        return InputError("\n\n".join([*heading, *map(self.describe, ordered[:MOST_PROBLEMS]), *rest]))
