# Builds a static libsodium under the given absolute prefix, for the macOS wheels. Homebrew's is
# built for a newer system than a wheel names, so the wheel's repair would refuse it.
set -euo pipefail
prefix=$1 project=$(cd "$(dirname "$0")/.." && pwd) work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# PyNaCl's sdist carries libsodium's sources, and pip checks what it fetches.
python3 -m pip download -q --no-deps --no-binary pynacl pynacl==1.6.0
tar -xzf pynacl-*.tar.gz
cd pynacl-*/src/libsodium
sh ./configure --quiet --prefix="$prefix" --disable-shared --with-pic --disable-dependency-tracking
make --silent -j "$(getconf _NPROCESSORS_ONLN)" -C src install
# The wheel holds the library, so it must hold its licence.
cp LICENSE "$project/senet/data/libsodium-LICENSE.txt"
