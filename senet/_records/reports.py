"""What every result's `to_dict()` begins with."""

from typing import Any

import senet
from senet._core import Rules
from senet._records.rules_text import rules_text


def heading(rules: Rules | None, seed: bytes | None) -> dict[str, Any]:
    """The seed is the `str` that stands for it, so it can be given back as `seed=`."""
    return {
        "version": senet.__version__,
        "rules": rules and rules_text(rules),
        "seed": seed and seed.decode("latin-1"),
    }
