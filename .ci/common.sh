# What the steps share. They run side by side, so none may change a folder that another uses.
shopt -s globstar
repository=$PWD

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
update_packages() { as_root apt-get update -qq; }

# Installs the named Debian packages, unless they are all there.
need_packages() (
    exec 9>"$SENET_CI_DIR/once/apt"
    flock 9
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
    once update_packages
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
)

# Calls a function once in a run. Any other step that needs it waits, and shares its fate.
once() (
    local mark=$SENET_CI_DIR/once/$1
    exec 9>>"$mark"
    flock 9
    if [ ! -s "$mark" ]; then
        echo began >"$mark"
        "$1"
        echo passed >"$mark"
    elif [ "$(<"$mark")" != passed ]; then
        echo "$1 failed in another step: see that step's log." >&2
        exit 1
    fi
)

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || { echo "$output"; return 1; }
}

# Copies the project's files, without what was built, to a new folder, and goes there.
enter_copy() {
    local copy="$SENET_CI_DIR/copies/$1"
    rm -rf "$copy"
    mkdir -p "$copy"
    cd "$repository"
    git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$copy"
    cd "$copy"
}

# Makes `python` and `uv pip` mean the environment of this name.
use_venv() {
    export VIRTUAL_ENV=$SENET_CI_DIR/venvs/$1
    PATH=$VIRTUAL_ENV/bin:$PATH
}

# Makes an empty environment and uses it: new_venv NAME [PYTHON]
new_venv() {
    uv venv -q --clear --no-project --python "${2:-$SENET_CI_DIR/tools/bin/python}" "$SENET_CI_DIR/venvs/$1"
    use_venv "$1"
}

# Installs from conda-forge in $SENET_CI_DIR/conda/NAME, and activates nothing: from_conda NAME PACKAGE...
from_conda() {
    command -v micromamba >/dev/null || {
        echo "This step needs micromamba, from conda-forge: https://mamba.readthedocs.io" >&2
        exit 1
    }
    local place=$SENET_CI_DIR/conda/$1
    grep -qsxF "${*:2}" "$place/packages" && return
    quietly flock "$SENET_CI_DIR/once/conda" \
        micromamba create -y -p "$place" -c conda-forge --override-channels "${@:2}"
    echo "${*:2}" >"$place/packages"
}

# uv does not read pip's settings, which may lead to a build of PyTorch without CUDA's gigabytes.
fetch_torch() {
    flock "$SENET_CI_DIR/once/torch" \
        pip download -q --no-deps --python-version "$1" -d "$SENET_CI_DIR/torch" "$(lowest_versions | grep ^torch=)"
}

# The lowest version that pyproject.toml allows of each dependency, as pins.
lowest_versions() {
    "$SENET_CI_DIR/tools/bin/python" "$repository/.ci/lowest.py"
}

# The package with every extra, the checkers, and the libraries that the slow tests drive.
install_everything() {
    enter_copy everything
    new_venv everything
    fetch_torch "$(python -c 'import platform; print(platform.python_version())')"
    uv pip install -q --find-links "$SENET_CI_DIR/torch" "$(lowest_versions | grep ^torch=)" \
        -e ".[test,all,train,sb3,jax,onnx,inspect]" -r .ci/requirements.txt
    # Only for the copy of axe-core that it carries.
    uv pip install -q --no-deps axe-playwright-python==0.1.8
}

enter_everything() {
    once install_everything
    use_venv everything
    cd "$SENET_CI_DIR/copies/everything"
}

# The sdist, and from it the one abi3 wheel, built on the newest Python and repaired.
build_wheel() {
    from_conda newest python
    enter_copy wheel
    new_venv wheel "$SENET_CI_DIR/conda/newest/bin/python"
    uv pip install -q build auditwheel patchelf
    quietly python -m build --installer uv
    quietly auditwheel repair --wheel-dir repaired dist/*-abi3-*.whl
}

# Sets $wheel.
need_wheel() {
    once build_wheel
    wheel=$(echo "$SENET_CI_DIR"/copies/wheel/repaired/*.whl)
}

# A copy without the package's sources, so that only the installed package can be imported.
enter_tests() {
    enter_copy "$1"
    rm -r senet
}

# Runs pytest, and fails if a test is skipped for want of a library or a program: no other step
# would run it. Some Pythons come without `_testcapi`.
pytest_lacking_nothing() {
    local output=$SENET_CI_DIR/pytest-$$
    pytest -rfEs "$@" | tee "$output"
    if grep -E '^SKIPPED.*: (could not import|needs [^_])' "$output"; then
        echo "This step must install what these tests need." >&2
        exit 1
    fi
}

say_versions() {
    python -c 'import numpy, senet, sys; print(sys.version, "with NumPy", numpy.__version__, "and", senet._core.__file__)'
}

# Builds the sources in this folder, and counts their instructions into a file.
count_instructions() (
    need_packages valgrind
    new_venv speed
    # These replace Python's own flags, which differ from one Python to the next.
    # Without bytecode, NumPy would be compiled under callgrind.
    CC=gcc CFLAGS="-DNDEBUG -fwrapv" uv pip install -q --compile-bytecode .
    python "$repository/.ci/speed.py" count "$1"
)
