// The history model with a planted error: it takes every mode for valid.
#define FORGETS_INVALID_MODE
#include "memory_rules.cpp"
