#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"
#include "hil/core/process.hpp"

namespace hilt::testing {

/// The root of the checkout.
fs::path source_folder();
/// The built `hilt` program.
fs::path hilt_program();

/// A temporary folder for one test. Its path has a space in it, so that every test checks that such paths work.
class Workspace {
public:
    Workspace();
    [[nodiscard]] const fs::path& path() const { return path_; }
    /// Writes a file, and returns its full path.
    fs::path write(const fs::path& name, std::string_view content) const;  // NOLINT(modernize-use-nodiscard)
    [[nodiscard]] std::string read(const fs::path& name) const { return read_file(path_ / name); }
    /// Runs the `hilt` program in this folder.
    [[nodiscard]] ProcessResult hilt(std::vector<std::string> arguments) const;

private:
    ScratchFolder scratch_;
    fs::path path_;
};

/// The error that `action` throws. The test fails if it throws none.
Error error_from(const std::function<void()>& action);

}  // namespace hilt::testing
