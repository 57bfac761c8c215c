source .ci/common.sh
enter_everything

ruff check .
ruff format --check .
mypy
stubtest --mypy-config-file pyproject.toml senet._core
lint-imports

clang-format --dry-run --Werror csrc/**/*.[ch]
flags=(-std=c11 -Icsrc -isystem "$(python -c 'import sysconfig; print(sysconfig.get_path("include"))')"
    -DPy_LIMITED_API=0x030B0000 -Wall -Wextra -Wshadow -Werror
    -Wno-unused-parameter -Wno-missing-field-initializers -Wno-psabi)
gcc "${flags[@]}" -fsyntax-only csrc/**/*.c
printf '%s\n' csrc/**/*.c |
    xargs -P "$(nproc)" -I {} clang-tidy --quiet {} -- "${flags[@]}" -fno-caret-diagnostics
