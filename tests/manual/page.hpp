#pragma once

// As much of Markdown as the manual uses.

#include <regex>
#include <string>
#include <vector>

#include "hil/core/files.hpp"

namespace hilt::testing {

/// A fenced block.
struct Listing {
    std::string language;
    std::string before;  ///< The paragraph that leads to it, on one line.
    std::vector<std::string> lines;
};

struct Page {
    fs::path path;
    std::vector<std::string> paragraphs;  ///< All that is outside listings, each on one line.
    std::vector<Listing> listings;
};

/// A command in an `sh` or `console` listing.
struct ShownCommand {
    std::string text;
    int status = 0;                   ///< From a comment "exits with status N".
    std::vector<std::string> output;  ///< Lines that it prints, in order. `...` stands for any text.
};

Page parse_page(const fs::path& path, const std::string& text);
/// The pages at any depth of a folder of the checkout, in the order of their paths.
std::vector<Page> pages_in(const fs::path& folder);
/// The READMEs and all of docs/.
std::vector<Page> all_pages();

/// Nothing for a listing in another language.
std::vector<ShownCommand> commands_in(const Listing& listing);

/// What the first group of `pattern` captures, in each match.
std::vector<std::string> captures(const std::string& text, const std::regex& pattern);

}  // namespace hilt::testing
