# What the steps share.
shopt -s globstar

# Installs the named Debian packages, unless they are all there.
need_packages() {
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# The package with every extra, the checkers, and the libraries that the slow tests drive.
need_everything() {
    [ ! -e "$SENET_CI_DIR/has-everything" ] || return 0
    pip install -q torch==2.13.0
    pip install -q -e ".[test,all,train,sb3]" -r .ci/requirements.txt
    touch "$SENET_CI_DIR/has-everything"
}

# Copies the project's files, without what was built, to a new folder, and goes there.
enter_copy() {
    local copy="$SENET_CI_DIR/$1"
    rm -rf "$copy"
    mkdir "$copy"
    git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$copy"
    cd "$copy"
}
