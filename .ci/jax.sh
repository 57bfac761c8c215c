# The tests of the extra `jax`, most of whose time goes to compiling.
source .ci/common.sh
enter_everything
uv pip list -q | grep -E '^(jax|mctx|pgx) '
# Only these files, since some others need a browser even to be collected.
mapfile -t files < <(grep -rl --include '*.py' 'mark\.jax' tests)
pytest_lacking_nothing -m jax --durations 5 "${files[@]}"
