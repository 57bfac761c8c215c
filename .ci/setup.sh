# A compiler, libsodium's runtime library alone, and an empty virtual environment.
source .ci/common.sh
need_packages build-essential git libsodium23
python3 -c 'import ensurepip, os, sysconfig as s; assert os.path.exists(s.get_path("include") + "/Python.h")' \
    2>/dev/null || need_packages python3-dev python3-venv
[ -d "$SENET_CI_DIR/venv" ] || python3 -m venv "$SENET_CI_DIR/venv"
