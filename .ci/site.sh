# The manual as a site, with every warning an error. It is left in build/site.
source .ci/common.sh
enter_everything

sphinx-build -q --fail-on-warning --doctree-dir build/doctrees docs build/site
mkdir -p "$repository/build"
rm -rf "$repository/build/site"
cp -r build/site "$repository/build/"
