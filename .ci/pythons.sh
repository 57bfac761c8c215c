# The tests with the oldest NumPy, and on conda-forge's newest Python, plain and free-threaded.
source .ci/common.sh
command -v micromamba >/dev/null || {
    echo "This step needs micromamba, from conda-forge: https://mamba.readthedocs.io" >&2
    exit 1
}

try() (
    python=$SENET_CI_DIR/$1/bin/python
    enter_copy "$1-source"
    "$python" -m pip install -q -e ".[test]" "${@:2}"
    "$python" -c 'import numpy, senet, sys; print("---", sys.version, "with NumPy", numpy.__version__)'
    "$python" -m pytest -q
)

python -m venv "$SENET_CI_DIR/oldest"
try oldest "numpy==1.26.*"
for kind in python python-freethreading; do
    micromamba create -q -y -p "$SENET_CI_DIR/$kind" -c conda-forge --override-channels "$kind" pip >/dev/null
    try "$kind"
done
# -I keeps the checkout off the path: its extension was built for another Python.
"$SENET_CI_DIR/python-freethreading/bin/python" -I -c 'import senet, sys; assert not sys._is_gil_enabled()'
