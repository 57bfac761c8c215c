# The tests that take long or need an extra: frameworks, Dask, a browser, the notebooks, training.
source .ci/common.sh
need_packages chromium chromium-driver firefox-esr webkit2gtk-driver xvfb nodejs libsimde-dev
enter_everything
from_conda gecko geckodriver
PATH=$PATH:$SENET_CI_DIR/conda/gecko/bin
# Only for the copy of axe-core that it carries.
uv pip install -q --no-deps axe-playwright-python==0.1.8
pytest_lacking_nothing -m "not fuzz and not jax" --durations 10
senet bench --seconds 0.1
