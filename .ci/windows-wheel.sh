# Builds the win_amd64 wheel, with libsodium in it, on Linux: windows-wheel.sh WINDOWS_PYTHON OUT
# The first folder gets conda-forge's Python for Windows, unless it is there. It needs micromamba.
set -euo pipefail
home=$(realpath -m "$1") out=$(realpath -m "$2")
command -v micromamba >/dev/null || {
    echo "This needs micromamba, from conda-forge: https://mamba.readthedocs.io" >&2
    exit 1
}
[ -f "$home/python.exe" ] || micromamba create -q -y -p "$home" --platform win-64 \
    -c conda-forge --override-channels python=3.11 libsodium >/dev/null

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git -C "$(dirname "$0")/.." ls-files -z --cached --others --exclude-standard |
    (cd "$(dirname "$0")/.." && xargs -0 cp --parents -t "$work")
cd "$work"
sodium=$(grep -oP '"extracted_package_dir": "\K[^"]+' "$home"/conda-meta/libsodium-*.json)
cp "$sodium/info/licenses/LICENSE" senet/data/libsodium-LICENSE.txt

python3 -m venv .venv
.venv/bin/pip install -q setuptools "$(grep -oP 'ziglang[^;]+' pyproject.toml)"
SENET_WINDOWS_PYTHON=$home .venv/bin/pip wheel -q --no-deps --no-build-isolation -w "$out" .
