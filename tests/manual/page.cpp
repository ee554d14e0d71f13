#include "tests/manual/page.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

Listing read_listing(std::istream& lines, const std::string& fence) {
    const std::size_t indent = fence.find('`');
    Listing listing{.language = fence.substr(indent + 3)};
    for (std::string line; std::getline(lines, line) && line != fence.substr(0, indent + 3);) {
        listing.lines.push_back(line.erase(0, indent));
    }
    return listing;
}

}  // namespace

Page parse_page(const fs::path& path, const std::string& text) {
    Page page{.path = path};
    std::istringstream lines(text);
    std::string paragraph;
    bool goes_on = false;
    for (std::string line; std::getline(lines, line);) {
        const std::string words = line.substr(std::min(line.find_first_not_of(' '), line.size()));
        const bool is_fence = words.starts_with("```");
        if (is_fence) {
            page.listings.push_back(read_listing(lines, line));
            page.listings.back().before = std::exchange(paragraph, {});
        } else if (!words.empty()) {
            if (!goes_on) page.paragraphs.emplace_back();
            paragraph = page.paragraphs.back().append(goes_on ? " " : "").append(words);
        }
        goes_on = !is_fence && !words.empty() && !words.starts_with('|');
    }
    return page;
}

std::vector<Page> pages_in(const fs::path& folder) {
    std::vector<Page> pages;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_folder() / folder)) {
        const fs::path& path = entry.path();
        if (path.extension() == ".md") pages.push_back(parse_page(path, read_file(path)));
    }
    std::ranges::sort(pages, {}, &Page::path);
    return pages;
}

std::vector<Page> all_pages() {
    std::vector<Page> pages = pages_in("docs");
    for (const std::string folder : {"examples", "tests"}) {
        for (const Page& page : pages_in(folder)) {
            if (page.path.filename() == "README.md") pages.push_back(page);
        }
    }
    pages.push_back(parse_page(source_folder() / "README.md", read_file(source_folder() / "README.md")));
    return pages;
}

std::vector<ShownCommand> commands_in(const Listing& listing) {
    if (listing.language != "sh" && listing.language != "console") return {};
    const std::string prompt = listing.language == "console" ? "$ " : "";
    const std::regex status(R"(#.*exits with status (\d+))");
    std::vector<ShownCommand> commands;
    for (const std::string& line : listing.lines) {
        if (line.empty()) continue;
        if (!commands.empty() && commands.back().text.ends_with('\\')) {
            commands.back().text.pop_back();
            commands.back().text += line;
        } else if (line.starts_with(prompt)) {
            commands.push_back({.text = line.substr(prompt.size())});
        } else {
            commands.at(commands.size() - 1).output.push_back(line);
            continue;
        }
        for (const std::string& number : captures(line, status)) commands.back().status = std::stoi(number);
    }
    return commands;
}

std::vector<std::string> captures(const std::string& text, const std::regex& pattern) {
    return {std::sregex_token_iterator(text.begin(), text.end(), pattern, 1), std::sregex_token_iterator()};
}

}  // namespace hilt::testing
