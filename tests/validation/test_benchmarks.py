import pytest

from atwood.validation.runner import run_one
from atwood.validation.topics import BENCHMARKS


@pytest.mark.parametrize("benchmark", BENCHMARKS, ids=lambda benchmark: benchmark.name)
def test_the_engine_follows_the_law(benchmark):
    outcome = run_one(benchmark)
    assert not outcome.failures, "\n".join(outcome.lines())


def test_each_benchmark_has_a_name_of_its_own_and_a_description():
    assert len({benchmark.name for benchmark in BENCHMARKS}) == len(BENCHMARKS)
    assert [benchmark.name for benchmark in BENCHMARKS if not benchmark.description] == []
