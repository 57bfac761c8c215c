# The tests of the extra `jax`, most of whose time goes to compiling.
source .ci/common.sh
enter_everything
uv pip list -q | grep -E '^(jax|mctx|pgx) '
pytest_lacking_nothing -m jax --durations 5
