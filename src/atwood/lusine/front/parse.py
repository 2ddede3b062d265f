"""Text to syntax tree."""

import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import lark
from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from atwood.base.cache import cache_folder
from atwood.base.spans import Span
from atwood.base.text import plain_signs
from atwood.lusine.front.errors import LusineError
from atwood.lusine.front.slips import explain_slip
from atwood.lusine.front.syntax import Call, Expression, Group, Name, Number, Operator
from atwood.lusine.front.tokens import TERMINALS

MAX_LENGTH = 20_000
_LONGEST_RUN = 16  # terms of a sum that are added strictly from left to right


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        reason = f"the expression has {len(text)} characters; shorten it to {MAX_LENGTH} or fewer"
        raise LusineError(reason, text, Span(0, len(text)))
    try:
        tree: Any = _parser().parse(plain_signs(text))
    except UnexpectedInput as error:
        raise explain_slip(text, stop_of(error, text)) from None
    expression: Expression = tree
    return expression


def stop_of(error: UnexpectedInput, text: str) -> int:
    """How far the parser could follow the text."""
    at_end = getattr(getattr(error, "token", None), "type", None) == "$END"
    return len(text) if at_end else error.pos_in_stream or 0


@cache
def _parser() -> Lark:
    return make_parser(["grammar.lark"], "expression", ExpressionBuilder())


def make_parser(files: Sequence[str], start: str, builder: "ExpressionBuilder") -> Lark:
    grammar = "".join(Path(__file__).with_name(file).read_text(encoding="utf-8") for file in files)
    for terminal, pattern in TERMINALS.items():
        grammar += "{}: /{}/\n".format(terminal, pattern.replace("/", r"\/"))
    with kept_tables(start, grammar) as file:
        # LALR builds each node as it reduces, without recursion, however deep the text is nested.
        return Lark(grammar, parser="lalr", start=start, transformer=builder, cache=str(file))


@contextmanager
def kept_tables(start: str, grammar: str) -> Iterator[Path]:
    """The file in which Lark keeps a parser's tables, which take a fifth of a start to work out. It appears whole."""
    key = zlib.crc32(f"{sys.implementation.cache_tag} {lark.__version__} {grammar}".encode())
    file = cache_folder() / "parsers" / f"{start}-{key:08x}"
    used = draft = file.with_suffix(f".{uuid4().hex}")
    with suppress(OSError):  # Lark does without a file that it cannot write
        file.parent.mkdir(parents=True, exist_ok=True)
        used = file if file.exists() else draft
    yield used
    with suppress(OSError):
        draft.replace(file)


@v_args(inline=True)
class ExpressionBuilder(Transformer[Token, Expression]):
    """One method for each rule of the grammar."""

    def number(self, digits: Token, unit: Token | None = None) -> Number:
        return Number(span_of(digits, unit or digits), str(digits), str(unit or ""))

    def name(self, *parts: Token) -> Name:
        return Name(span_of(parts[0], parts[-1]), ".".join(parts))

    def call(self, function: Name, *rest: Any) -> Call:
        *arguments, close = rest
        return Call(function.span.through(span_of(close, close)), function, tuple(arguments))

    def group(self, opening: Token, inner: Expression, close: Token) -> Group:
        return Group(span_of(opening, close), inner)

    def prefix(self, sign: Token, operand: Expression) -> Operator:
        return Operator(span_of(sign, sign).through(operand.span), str(sign), (operand,))

    def binary(self, left: Expression, sign: str, right: Expression) -> Operator:
        return Operator(left.span.through(right.span), str(sign), (left, right))

    def choice(self, condition: Expression, if_true: Expression, if_false: Expression) -> Operator:
        return Operator(condition.span.through(if_false.span), "?:", (condition, if_true, if_false))

    def sum(self, first: Expression, *rest: Any) -> Expression:
        return self._summed(first, list(zip(rest[::2], rest[1::2], strict=True)))

    def _summed(self, total: Expression, terms: Sequence[tuple[Token, Expression]]) -> Expression:
        """A long sum is added in halves, which keeps the tree shallow."""
        if len(terms) >= _LONGEST_RUN:
            middle = len(terms) // 2
            second_half = self._summed(self.prefix(*terms[middle]), terms[middle + 1 :])
            return self.binary(self._summed(total, terms[:middle]), "+", second_half)
        for sign, term in terms:
            total = self.binary(total, sign, term)
        return total


def span_of(first: Token, last: Token) -> Span:
    return Span(first.start_pos or 0, last.end_pos or 0)
