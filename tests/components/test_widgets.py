"""What the shared controls take from a browser."""

import pytest

from dontguess.components.widgets.basic import threshold_of
from dontguess.texts import UserError


@pytest.mark.parametrize("sent", [None, "high", 1, float("nan"), 10**400])
def test_a_bad_threshold_is_refused_in_a_sentence(sent):
    with pytest.raises(UserError):
        threshold_of(sent)
