// What the manual points to must be there: pages, headings and source files.

#include <algorithm>
#include <cctype>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "tests/manual/page.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

std::vector<std::string> in_paragraphs(const Page& page, const std::string& pattern) {
    const std::regex regex(pattern);
    std::vector<std::string> found;
    for (const std::string& paragraph : page.paragraphs) {
        for (const std::string& text : captures(paragraph, regex)) found.push_back(text);
    }
    return found;
}

std::vector<std::string> links_of(const Page& page) {
    return in_paragraphs(page, R"(\]\(((?!https?:)[^) ]+)\))");
}

/// As GitHub makes them.
std::set<std::string> anchors_of(const fs::path& path) {
    std::set<std::string> anchors;
    for (const std::string& heading : in_paragraphs(parse_page(path, read_file(path)), "^#+ (.*)")) {
        std::string anchor;
        for (const char letter : heading) {
            if (letter == ' ' || letter == '-') anchor += '-';
            const auto byte = static_cast<unsigned char>(letter);
            if (std::isalnum(byte) != 0 || letter == '_') anchor += static_cast<char>(std::tolower(byte));
        }
        anchors.insert(anchor);
    }
    return anchors;
}

TEST_CASE("every link leads to a file, and to a heading if it names one") {
    std::vector<Page> pages = all_pages();
    pages.push_back(parse_page(source_folder() / "CHANGELOG.md", read_file(source_folder() / "CHANGELOG.md")));
    for (const Page& page : pages) {
        for (const std::string& link : links_of(page)) {
            CAPTURE(page.path, link);
            const std::size_t mark = link.find('#');
            const fs::path file = mark == 0 ? page.path : page.path.parent_path() / link.substr(0, mark);
            CHECK(fs::exists(file));
            if (mark != std::string::npos) CHECK(anchors_of(file).contains(link.substr(mark + 1)));
        }
    }
}

TEST_CASE("the index lists every page") {
    const fs::path docs = source_folder() / "docs";
    const std::vector<std::string> links = links_of(parse_page({}, read_file(docs / "README.md")));
    for (const Page& page : pages_in("docs")) {
        const std::string name = page.path.lexically_relative(docs);
        CAPTURE(name);
        CHECK((name == "README.md" || std::ranges::count(links, name) > 0));
    }
}

TEST_CASE("every path of the checkout that a page names exists") {
    const std::string path =
        R"(((?:\.ci|bench|cmake|examples|firmware|hil|host|include|rtl|scripts|sim|tests)/[-\w./]*))";
    const std::regex first_word("^" + path);
    for (const Page& page : all_pages()) {
        std::vector<std::string> names = in_paragraphs(page, "`" + path + "[` ]");
        for (const Listing& listing : page.listings) {
            for (const ShownCommand& command : commands_in(listing)) {
                for (const std::string& script : captures(command.text, first_word)) names.push_back(script);
            }
        }
        for (const std::string& name : names) {
            CAPTURE(page.path, name);
            CHECK(fs::exists(source_folder() / name));
        }
    }
}

TEST_CASE("every page that a source file names exists") {
    const std::regex mention(R"(\b(docs/[-\w/]+\.md))");
    for (const std::string folder : {"bench", "hil", "host", "include", "rtl", "scripts", "sim"}) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_folder() / folder)) {
            const std::string text = entry.is_regular_file() ? read_file(entry.path()) : "";
            if (text.find("docs/") == std::string::npos) continue;
            for (const std::string& name : captures(text, mention)) {
                CAPTURE(entry.path(), name);
                CHECK(fs::exists(source_folder() / name));
            }
        }
    }
}

}  // namespace
}  // namespace hilt::testing
