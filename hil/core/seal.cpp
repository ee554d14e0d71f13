#include "hil/core/seal.hpp"

#include <algorithm>
#include <string>
#include <system_error>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/cache.hpp"
#include "hil/core/error.hpp"

namespace hilt {
namespace {

constexpr const char* seal_name = ".hilt-seal";

std::string seal_of(const fs::path& folder, const fs::path& entry) {
    std::vector<std::string> lines{entry.filename()};
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
        const fs::path name = file.path().lexically_relative(folder);
        if (name == seal_name || !file.is_regular_file()) continue;
        const bool is_program = (file.status().permissions() & fs::perms::owner_exec) != fs::perms::none;
        lines.push_back(fmt::format("{} {} {}", sha256_of_file(file.path()), is_program, name.string()));
    }
    std::ranges::sort(lines);
    return sha256(fmt::format("{}", fmt::join(lines, "\n")));
}

}  // namespace

void seal_entry(const fs::path& folder, const fs::path& entry) {
    write_file(folder / seal_name, seal_of(folder, entry));
}

bool is_intact(const fs::path& entry) {
    if (std::error_code ignored; !fs::is_regular_file(entry / seal_name, ignored)) return false;
    try {
        return read_file(entry / seal_name) == seal_of(entry, entry);
    } catch (const Error&) {
        return false;
    } catch (const fs::filesystem_error&) {
        return false;
    }
}

}  // namespace hilt
