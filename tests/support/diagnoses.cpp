#include "tests/support/diagnoses.hpp"

#include <algorithm>
#include <ranges>

namespace hilt::testing {
namespace {

constexpr std::size_t not_found = std::string_view::npos;

/// The diagnostic whose first line ends at `line_end`. It goes on to its hint, or else to the next one.
std::string_view diagnostic_at(std::string_view text, std::size_t line_end) {
    const std::size_t start = text.rfind('\n', line_end - 1) + 1;
    const std::size_t hint = text.find("\n  hint: ", line_end);
    std::size_t end = hint == not_found ? text.size() : text.find('\n', hint + 1);
    for (const std::string_view severity : {": error: ", ": warning: "}) {
        const std::size_t next = text.find(severity, line_end);
        if (next < end && text.substr(0, text.find('\n', next)).ends_with(']')) end = text.rfind('\n', next);
    }
    return text.substr(start, end - start);
}

}  // namespace

bool Diagnoses::match(const std::string& text) const {
    const std::size_t name_end = pattern_.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-", 1);
    if (!pattern_.starts_with('[') || name_end == not_found || pattern_[name_end] != ']')
        return text.find(pattern_) != not_found;
    const std::string name = " " + pattern_.substr(0, name_end + 1) + "\n";
    const std::string_view parts = std::string_view(pattern_).substr(std::min(name_end + 2, pattern_.size()));
    const std::string lines = text + "\n";
    for (std::size_t at = lines.find(name); at != not_found; at = lines.find(name, at + 1)) {
        const std::string_view diagnostic = diagnostic_at(lines, at + name.size() - 1);
        const auto is_shown = [&](const auto& part) {
            return diagnostic.find(std::string_view(part.begin(), part.end())) != not_found;
        };
        if (std::ranges::all_of(std::views::split(parts, std::string_view(" | ")), is_shown)) return true;
    }
    return false;
}

}  // namespace hilt::testing
