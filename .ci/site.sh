# The manual as a site, with every warning an error. It is left in build/site.
source .ci/common.sh
enter_everything

out=$SENET_CI_DIR/site
rm -rf "$out"
sphinx-build -q --fail-on-warning --doctree-dir "$out/doctrees" docs "$out/site"
mkdir -p "$repository/build"
rm -rf "$repository/build/site"
cp -r "$out/site" "$repository/build/"
