# No fixed piece of work takes over 5% more instructions than speed.json says.
source .ci/common.sh
stored=$repository/.ci/speed.json counted=$SENET_CI_DIR/speed.json
enter_copy speed
count_instructions "$counted"

made_with() { grep -E '"(compiler|processor)"' "$1"; }
if [ "$(made_with "$stored")" != "$(made_with "$counted")" ]; then
    commit=$(git -C "$repository" log -1 --format=%h -- .ci/speed.json)
    echo "The stored figures are for another compiler or processor, so their commit, $commit, is counted here."
    cd "$(mktemp -d -p "$PWD")"
    git -C "$repository" archive "$commit" | tar -x
    stored=$PWD/speed.json
    count_instructions "$stored"
fi
python "$repository/.ci/speed.py" compare "$stored" "$counted"
