# The front end: its lint and types, and whether the shipped bundles and WebAssembly are up to date.
source .ci/common.sh
from_conda web biome=2.4.10 typescript=5.9.3 "esbuild=$(sed -n 's/^ESBUILD=//p' senet/_web/src/build.sh)"
tools=$SENET_CI_DIR/conda/web
enter_copy web
"$tools/bin/biome" ci --error-on-warnings senet/_web/src/**/*.js
"$tools/bin/node" "$tools/lib/node_modules/typescript/bin/tsc" -p .ci/tsconfig.json
PATH=$tools/bin:$PATH bash senet/_web/src/build.sh --check

new_venv web
uv pip install -q "ziglang==$(sed -n 's/^ZIG = "\(.*\)".*/\1/p' csrc/wasm/build.py)"
ZIG_GLOBAL_CACHE_DIR=$SENET_CI_DIR/zig python csrc/wasm/build.py --check
