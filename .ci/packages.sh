# Installs outside the checkout: from the sdist with clang, from the repaired wheel, from git.
source .ci/common.sh
need_packages clang
need_wheel
enter_tests packages

try() (
    echo "--- $1"
    new_venv packages
    uv pip install -q pytest hypothesis "$(lowest_versions | grep ^setuptools=)"
    pip --python "$VIRTUAL_ENV/bin/python" install -q --no-compile "$@"
    senet match hard normal --judge --games 200
    senet exam normal
    senet web --out senet.html
    python -c 'import senet; senet.Game().replay()'
)

pinned() (use_venv packages && pytest -q -m pinned)

learns() (
    use_venv packages
    SENET_CACHE_DIR=$(mktemp -d -p "$PWD")
    export SENET_CACHE_DIR
    senet match expert normal --no-protection --games 20
    ls "$SENET_CACHE_DIR"/expert-*.net
)

# Without isolation, the build uses the lowest setuptools that is declared.
CC=clang LDSHARED="clang -shared" try "$SENET_CI_DIR"/copies/wheel/dist/*.tar.gz --no-build-isolation
pinned
try "git+file://$repository"
pinned
learns
try "$wheel"  # `oldest` and `newest` run the tests on it
learns
