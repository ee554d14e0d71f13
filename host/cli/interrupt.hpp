#pragma once

#include <atomic>

namespace hilt::cli {

/// From now on, the first SIGINT or SIGTERM raises the returned flag, and a second ends the program at once.
const std::atomic<bool>& catch_interrupt();

}  // namespace hilt::cli
