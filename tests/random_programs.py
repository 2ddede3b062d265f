"""Seeded random programs of + − × and comparisons, each with its globals as NumPy computes them in float32."""

import operator
import random

import numpy as np

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
COUNT = 12
LIMIT = np.float32(1e4)


def number(rng):
    value = np.float32(rng.choice([rng.uniform(-3, 3), rng.uniform(-3, 3), 0.1, 1, 3, 9.80665, 1e6, 16777216]))
    return f"({float(value)!r})", lambda _: value


def expression(rng, depth):
    """Its text, and its value as a function of the globals."""
    if depth == 0:
        k = rng.randrange(COUNT)
        return number(rng) if rng.random() < 0.3 else (f"x[{k}]", lambda x: x[k])
    (a, f), (b, g), (c, h) = (expression(rng, rng.randrange(depth)) for _ in range(3))
    sign, test = rng.choice(list(ARITHMETIC)), rng.choice(list(COMPARISONS))
    return rng.choice(
        [
            (f"({a} {sign} {b})", lambda x: ARITHMETIC[sign](f(x), g(x))),
            (f"({a} {test} {b} ? {c} : -{a})", lambda x: h(x) if COMPARISONS[test](f(x), g(x)) else -f(x)),
            # What drivers like to regroup, factor and fuse.
            (f"({a} + {b} - {b})", lambda x: f(x) + g(x) - g(x)),
            (f"({a} * {b} * {c})", lambda x: f(x) * g(x) * h(x)),
            (f"({a} * {b} + {a} * {c})", lambda x: f(x) * g(x) + f(x) * h(x)),
            (f"({a} * {b} - {c})", lambda x: f(x) * g(x) - h(x)),
        ]
    )


def statement(rng, depth):
    """Its text, and a function that runs it."""
    kind = rng.choice(["assign"] * 3 + ["if", "for"]) if depth else "assign"
    text, value = expression(rng, 2)
    if kind == "assign":
        k, (other, fallback) = rng.randrange(COUNT), number(rng)

        def assign(x):  # it keeps every number far from overflow and from underflow
            x[k] = value(x) if 1 / LIMIT < abs(value(x)) < LIMIT else fallback(x) * np.float32(0.001)

        return f"{{ let v = {text}; x[{k}] = 1 / 1e4 < abs(v) && abs(v) < 1e4 ? v : {other} * 0.001; }}", assign
    (first, run_first), (second, run_second) = (statement(rng, depth - 1) for _ in range(2))
    if kind == "if":
        return f"if ({text} > 0) {{ {first} }} else {{ {second} }}", lambda x: (
            run_first if value(x) > 0 else run_second
        )(x)

    def loop(x):
        for _ in range(3):
            run_first(x)
            if value(x) > 1:
                break
            run_second(x)

    return f"for (int i = 0; i < 3; i++) {{ {first} if ({text} > 1) break; {second} }}", loop


def random_program(seed, steps):
    """A program that is done after one step, which repeats its statements; and the array `x` that it should leave."""
    rng = random.Random(seed)
    x = np.array([rng.uniform(-2, 2) for _ in range(COUNT)], np.float32)
    texts, runs = zip(*(statement(rng, 2) for _ in range(10)), strict=True)
    body = "\n".join(texts)
    text = f"""array<float, {COUNT}> x = {{{", ".join(repr(float(each)) for each in x)}}};
               int done;
               void main() {{ for (; done < {steps}; done++) {{ {body} }} }}"""
    with np.errstate(all="ignore"):
        for run in runs * steps:
            run(x)
    return text, x
