from tests.support.rendering import renderer

__all__ = ["renderer"]
