#include "expert.h"

int expert_set(const Rules *rules) { return (int)(rules_nearest_set(rules) - RULE_SETS); }
