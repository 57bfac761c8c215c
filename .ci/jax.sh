# The tests of the extra `jax`, most of whose time goes to compiling.
source .ci/common.sh
enter_everything
python -c 'import jax, mctx, pgx; print("JAX", jax.__version__)'  # so that none is skipped
pytest -m jax -rs --durations 5
