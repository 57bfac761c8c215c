# The wheel on the oldest Python, with the lowest declared version of every dependency and extra.
source .ci/common.sh
need_wheel
from_conda oldest python=3.11
enter_tests oldest
new_venv oldest "$SENET_CI_DIR/conda/oldest/bin/python"
fetch_torch 3.11
# Pins, because a resolver would quietly step over a floor that cannot be installed.
lowest_versions | grep -v ^setuptools= >lowest.txt  # the step `packages` tries that one
uv pip install -q --find-links "$SENET_CI_DIR/torch" -c lowest.txt "$wheel[test,all,train,sb3,onnx]" onnx
say_versions
pytest -q
# Of the slow tests, those that drive an extra and take only seconds.
pytest -q -m slow tests/envs/test_{gymnasium,openspiel,pettingzoo,sb3}.py tests/ui/test_{pictures,terminal}.py
pytest_lacking_nothing -q -m slow tests/play/test_onnx.py
# Inspect needs a newer Rich than the terminal does, so it comes last, with no pin but its own.
uv pip install -q "$(grep ^inspect-ai= lowest.txt)"
pytest_lacking_nothing -q -m slow tests/play/test_text.py
