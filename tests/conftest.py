from hypothesis import HealthCheck, settings

from atwood.native.machine import engine

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    engine()  # compile here, once, before any workers start
