# The README's two commands. Line by line, because `set -e` overlooks a failure before `&&`.
pip install -q -e .
senet match hard normal --games 2000
pip install -q -e ".[test]"
pytest
