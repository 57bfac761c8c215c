# The wheel on the newest Python, with the newest dependencies.
source .ci/common.sh
need_wheel
enter_tests newest
new_venv newest "$SENET_CI_DIR/conda/newest/bin/python"
uv pip install -q "$wheel[test]"
say_versions
pytest -q
