#include "host/model/text/names.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "host/model/text/utf8.hpp"

namespace hilt {
namespace {

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    std::vector<std::size_t> above = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        const std::vector<std::size_t> two_above = std::exchange(above, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::array<std::string_view, 8> spaces{" ", "\t", "\n", "\u00a0", "\u202f", "\u200b", "\u3000", "\ufeff"};
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : spaces) {
            if (text.starts_with(space)) text.remove_prefix(space.size());
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::string excerpt(std::string_view text) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.find('\0')));
    const std::string_view start = first_characters(line, 60);
    return fmt::format("'{}{}'", start, start.size() < text.size() ? "..." : "");
}

std::string did_you_mean(std::string_view word, std::span<const std::string> names, std::string otherwise) {
    // Comparing takes time in the product of the lengths, and nobody types so long a name.
    constexpr std::size_t longest = 256;
    if (word.size() > longest) return otherwise;
    const std::string typed = lower_case(word);
    const std::string* best = nullptr;
    std::size_t least = std::string::npos;
    for (const std::string& name : names) {
        const std::string known = lower_case(name);
        const std::size_t distance = edit_distance(typed, known);
        const std::size_t shorter = std::min(typed.size(), known.size());
        const bool shares_start = shorter >= 3 && (typed.starts_with(known) || known.starts_with(typed));
        if (distance < least && (shares_start || distance <= (shorter + 1) / 3)) {
            best = &name;
            least = distance;
        }
    }
    return best == nullptr ? std::move(otherwise) : fmt::format("did you mean '{}'?", *best);
}

}  // namespace hilt
