// The history model with a planted error: it believes that a step with an invalid address never erases.
#define SKIPS_ERASE
#include "memory_rules.cpp"
