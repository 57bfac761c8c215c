# The tests that take long or need an extra: frameworks, Dask, a browser, the notebooks, training.
source .ci/common.sh
need_packages chromium chromium-driver libsimde-dev
enter_everything
pytest -m "not fuzz" -rs --durations 10
senet bench --seconds 0.1
