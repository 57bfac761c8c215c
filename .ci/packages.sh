# Installs outside the checkout: from the sdist with clang, from a repaired abi3 wheel, from git.
source .ci/common.sh
need_packages clang
pip install -q build auditwheel patchelf
repository=$PWD
enter_copy packaged
quietly() { "$@" >log 2>&1 || { cat log; exit 1; }; }
quietly python -m build
quietly auditwheel repair --wheel-dir repaired dist/*-abi3-*.whl

try() (
    echo "--- $1"
    cd "$(mktemp -d -p "$SENET_CI_DIR")"
    python -m venv .
    bin/pip install -q "$1" pytest hypothesis
    bin/senet match hard normal --games 200
    bin/python -c 'import senet; senet.Game().replay()'
    cp -r "$repository"/{tests,docs,README.md,pyproject.toml} .
    bin/pytest -q -m pinned
)

CC=clang LDSHARED="clang -shared" try "$PWD"/dist/*.tar.gz
try "$PWD"/repaired/*.whl
try "git+file://$repository"
