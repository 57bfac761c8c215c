"""Prints the lowest version that pyproject.toml allows of each dependency, as pins."""

import re
import sys
import tomllib
from itertools import chain
from pathlib import Path

settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
project = settings["project"]
for requirement in chain(
    settings["build-system"]["requires"],
    project["dependencies"],
    *project["optional-dependencies"].values(),
):
    if floor := re.match(r"([\w.-]+)(?:\[.*\])?>=([\d.]+)", requirement):
        print(f"{floor[1]}=={floor[2]}")
    elif not requirement.startswith("senet["):
        sys.exit(f"pyproject.toml must give a lowest version for {requirement}, with >=")
