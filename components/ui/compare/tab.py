from ..visit import Visit


def render(visit: Visit) -> None:
    pass
