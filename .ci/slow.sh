# The tests that take long or need an extra: frameworks, Dask, training. `ui` has the rest.
source .ci/common.sh
need_packages nodejs libsimde-dev
enter_everything
pytest_lacking_nothing -m "not fuzz and not jax" --ignore tests/ui --durations 10
senet bench --seconds 0.1
