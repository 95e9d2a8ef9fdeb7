from scenewright.application.declaration import declared
from scenewright.application.ports import Ports


@declared
class Range:
    range_id: str


async def active_ranges(ports: Ports) -> list[Range]:
    return []
