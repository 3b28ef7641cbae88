import os

import pytest


def missing(reason):
    """Skip for want of a browser, model or server, except in CI, which must have them all."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
