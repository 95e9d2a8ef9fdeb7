import pytest

from tests.fakes import FakePorts
from tests.port_contract import PortContract


class TestFakes(PortContract):
    @pytest.fixture
    def ports(self):
        return FakePorts()
