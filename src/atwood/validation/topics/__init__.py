"""Every benchmark, a file to a topic, in the order of the page."""

from atwood.validation.topics import gravity

TOPICS = (gravity.topic,)
BENCHMARKS = tuple(benchmark for topic in TOPICS for benchmark in topic.benchmarks)
