#include "host/cli/commands.hpp"
