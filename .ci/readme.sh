# The README's two commands. Line by line, because `set -e` overlooks a failure before `&&`.
source .ci/common.sh
enter_copy readme
python3 -m venv --clear "$SENET_CI_DIR/venvs/readme"
use_venv readme

pip install -q -e .
senet match hard normal --judge
pip install -q -e ".[test]"
pytest
