#pragma once

// These tests see hilt as its users do. Its own headers have the same names, so they stay in fixture.cpp.

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace fixture {

/// Writes a file into a folder that lasts as long as the program, and returns its path.
std::string file(const std::filesystem::path& name, std::string_view content);

/// An accumulator of 70 bits, with a signed port, an output that is partly x, and a counter that no reset clears.
/// With -G BUG=1 it forgets to add 5.
std::string accumulator();

/// The message of the public Error that `action` throws. The test fails if it throws none, or another.
std::string message_of(const std::function<void()>& action);

/// As in tests/support.
[[nodiscard]] bool passed_on_virtual_board();
std::string virtual_board_name();

}  // namespace fixture
