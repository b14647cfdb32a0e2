import pytest
from hypothesis import settings

import infostatus

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tagger():
    return infostatus.load()
