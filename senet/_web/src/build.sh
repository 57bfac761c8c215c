#!/usr/bin/env bash
# Builds ../bundles/, which is committed so that installing senet needs no JavaScript tools.
# With --check, it changes nothing, and fails if the bundles are not what the sources give.
set -euo pipefail
ESBUILD=0.28.0

cd "$(dirname "$0")"
if [ "$(esbuild --version)" != $ESBUILD ]; then
    echo "This needs esbuild $ESBUILD, which conda-forge has." >&2
    exit 1
fi

build() {
    esbuild hosts/{page,worker,widget,replay}.js --outdir="$1" \
        --bundle --minify --format=esm --target=es2022 --log-level=warning
}

if [ "${1:-}" = --check ]; then
    fresh=$(mktemp -d)
    trap 'rm -r "$fresh"' EXIT
    build "$fresh"
    diff -rq "$fresh" ../bundles || { echo "The bundles are stale: run senet/_web/src/build.sh." >&2; exit 1; }
else
    build ../bundles
fi
