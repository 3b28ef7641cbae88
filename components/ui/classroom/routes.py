from starlette.routing import BaseRoute

from ...settings import Settings


def classroom_routes(settings: Settings) -> list[BaseRoute]:
    return []
