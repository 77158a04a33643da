import pytest
from oracles.driver import Driver


@pytest.fixture(scope="module")
def driver():
    try:
        return Driver()
    except OSError:
        pytest.skip("no NVIDIA GPU")


@pytest.fixture(scope="module")
def hopper(driver):
    if (driver.attribute(75), driver.attribute(76)) != (9, 0):
        pytest.skip("not a Hopper GPU")
    return driver
