# The Windows wheel, in conda-forge's Python for Windows, under Wine.
source .ci/common.sh
need_packages wine wine64
home=$SENET_CI_DIR/conda/windows
enter_tests windows
bash "$repository/.ci/windows-wheel.sh" "$home" dist
# pip goes by this system's markers, so it would leave colorama out.
pip install -q --upgrade --platform win_amd64 --python-version 3.11 --only-binary :all: \
    --target "$home/Lib/site-packages" "$(echo dist/*-abi3-win_amd64.whl)[test,terminal]" colorama

# Wine's own C library lacks what NumPy 2 calls, and conda brings Microsoft's.
export WINEPREFIX=$SENET_CI_DIR/wine WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=d"
trap 'wineserver -k || true' EXIT
quietly wine winecfg -v win10
windows() { wine "$home/python.exe" "$@" </dev/null 2>&1 | cat; }
windows -m senet match hard normal --judge --games 100
windows -m pytest -q -p no:cacheprovider
