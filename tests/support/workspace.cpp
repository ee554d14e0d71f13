#include "tests/support/workspace.hpp"

#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace hilt::testing {
namespace {

// Tests share their builds with each other, and leave the user's cache and saved flashes alone.
const int data_is_set = setenv("HILT_DATA", HILT_BINARY_DIR "/test data", 1);
const int cache_is_set = setenv("HILT_CACHE", HILT_BINARY_DIR "/test cache", 1);

}  // namespace

fs::path source_folder() {
    return HILT_SOURCE_DIR;
}

fs::path hilt_program() {
    return HILT_BINARY_DIR "/bin/hilt";
}

Workspace::Workspace() : path_(scratch_.path() / "my work") {
    if (cache_is_set != 0 || data_is_set != 0) throw std::runtime_error("cannot set HILT_CACHE and HILT_DATA");
    fs::create_directory(path_);
}

fs::path Workspace::write(const fs::path& name, std::string_view content) const {
    write_file(path_ / name, content);
    return path_ / name;
}

ProcessResult Workspace::hilt(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), hilt_program().string());
    return run_process({.arguments = std::move(arguments), .folder = path_});
}

Error error_from(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error;
    }
    throw std::logic_error("expected an error, but none was thrown");
}

}  // namespace hilt::testing
