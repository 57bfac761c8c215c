# Stores the figures that the step `speed` compares with. It runs only when it is named.
source .ci/common.sh
enter_copy speed
count_instructions "$repository/.ci/speed.json"
cat "$repository/.ci/speed.json"
