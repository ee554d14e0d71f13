#pragma once

#include <atomic>

namespace hilt::cli {

/// From now on, the first SIGINT or SIGTERM raises the returned flag, and a second ends the program at once.
/// `action` is what the user is then told, and must be a literal.
const std::atomic<bool>& catch_interrupt(const char* action = "stopping the search to run and write what it found");

}  // namespace hilt::cli
