# Cross-compiles for 64-bit Arm, and checks under qemu that it plays the same games.
source .ci/common.sh
if [ "$(uname -m)" = aarch64 ]; then
    echo "This machine is Arm: the other steps have checked it."
    exit
fi
need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

# Debian's Python and libsodium for Arm, unpacked beside the system and not installed in it.
root=$SENET_CI_DIR/arm-root apt=$SENET_CI_DIR/arm-apt
mkdir -p "$root" "$apt"/{lists,archives}/partial
options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
    -o Dir::State::Lists="$apt/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$apt")
apt-get "${options[@]}" update
apt-get "${options[@]}" install -y --download-only --no-install-recommends \
    python3 libpython3-dev libsodium23 libstdc++6
for package in "$apt"/archives/*.deb; do dpkg -x "$package" "$root"; done
version=$(readlink "$root/usr/bin/python3" | sed s/python//)
pip install -q --upgrade --no-compile --target "$root/site" --only-binary :all: --python-version "$version" \
    --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 numpy tqdm filelock platformdirs psutil lazy-loader pytest hypothesis

enter_copy arm
aarch64-linux-gnu-gcc -std=c11 -O3 -ffp-contract=off -shared -fPIC -DPy_LIMITED_API=0x030B0000 \
    -Icsrc -I"$root/usr/include/python$version" -idirafter "$root/usr/include" csrc/{engine,py}/**/*.c \
    "$root"/usr/lib/aarch64-linux-gnu/libsodium.so.23 -lm -o senet/_core.abi3.so

# With -0 this script is sys.executable, so a test that starts another Python gets qemu too.
python=$root/usr/bin/emulated-python
cat >"$python" <<END
#!/bin/sh
exec qemu-aarch64 -L "$root" -0 "$python" "$root/usr/bin/python3" "\$@"
END
chmod +x "$python"
PYTHONPATH=$PWD:$root/site "$python" -m pytest -q -m pinned
