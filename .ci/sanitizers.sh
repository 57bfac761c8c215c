# The tests and the fuzzers under AddressSanitizer and UndefinedBehaviorSanitizer.
source .ci/common.sh
enter_copy sanitizers
new_venv sanitizers

# -fno-wrapv undoes Python's own flag, which would hide a signed overflow.
flags="-fsanitize=address,undefined -fno-sanitize-recover=all"
CFLAGS="$flags -g -fno-wrapv -fno-omit-frame-pointer" LDFLAGS="$flags" uv pip install -q -e ".[test]"

# Python keeps much until it exits, so leaks have a test of their own.
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
    python -m pytest -q -m "(not slow and not measures) or fuzz" --capture=sys
