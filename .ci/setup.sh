# A compiler, libsodium's runtime library alone, and the installers.
source .ci/common.sh
need_packages build-essential ccache git libsodium23
python3 -c 'import ensurepip, os, sysconfig as s; assert os.path.exists(s.get_path("include") + "/Python.h")' \
    2>/dev/null || need_packages python3-dev python3-venv
[ -d "$SENET_CI_DIR/tools" ] || python3 -m venv "$SENET_CI_DIR/tools"
"$SENET_CI_DIR/tools/bin/pip" install -q uv
