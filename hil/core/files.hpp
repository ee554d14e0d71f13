#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace hilt {

namespace fs = std::filesystem;

/// The bytes of a file. Throws an input error that names it if it cannot be read.
std::string read_file(const fs::path& path);

/// A text file as UTF-8 with `\n` line ends, whether it was saved as UTF-8 (with or without a byte order mark),
/// UTF-16, UTF-32 or Windows-1252, and whatever its line ends were.
std::string read_text(const fs::path& path);

/// Replaces a file in one step, so that a reader sees all of the old content or all of the new. Makes its folder.
void write_file(const fs::path& path, std::string_view content);

/// A new, empty folder that is removed with its contents.
class ScratchFolder {
public:
    explicit ScratchFolder(const fs::path& parent = fs::temp_directory_path());
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

}  // namespace hilt
