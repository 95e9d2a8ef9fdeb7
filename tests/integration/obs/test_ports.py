import pytest

from tests.port_contract import PortContract


class TestRealAdapters(PortContract):
    @pytest.fixture
    def ports(self, tools):
        return tools.ports
