# All the tests of what people see: the page in three browsers, the widget, notebooks, the terminal.
source .ci/common.sh
need_packages chromium chromium-driver firefox-esr webkit2gtk-driver xvfb nodejs
enter_everything
from_conda gecko geckodriver
PATH=$PATH:$SENET_CI_DIR/conda/gecko/bin
pytest_lacking_nothing -m "not fuzz and not jax" tests/ui --durations 10
