# The newest free-threaded Python, which needs a build of its own.
source .ci/common.sh
# With libsodium in it, this is also a build in a conda environment that is not activated.
from_conda threads python-freethreading libsodium
enter_copy threads
new_venv threads "$SENET_CI_DIR/conda/threads/bin/python"
uv pip install -q -e ".[test]"
say_versions
python -c 'import senet, sys; assert not sys._is_gil_enabled()'
pytest -q
