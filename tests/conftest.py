import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("FASTGRID_EXAMPLES", "300")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_maps():
    """The folder of other people's maps, which are not part of the project."""
    if not os.environ.get("FASTGRID_MAPS"):
        pytest.skip("FASTGRID_MAPS is not set")
    return Path(os.environ["FASTGRID_MAPS"])
