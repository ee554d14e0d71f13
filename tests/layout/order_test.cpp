// host/CMakeLists.txt states the order of the libraries and their links. These tests hold the sources to it.

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

std::vector<std::smatch> matches(const std::string& text, const std::string& pattern) {
    const std::regex regex(pattern);
    return {std::sregex_iterator(text.begin(), text.end(), regex), std::sregex_iterator()};
}

struct Library {
    std::string name;
    std::string folder;
    std::set<std::string> linked;  ///< The folders of those above it that it links, at any depth.
};

std::vector<Library> host_libraries() {
    const std::string text = read_file(source_folder() / "host/CMakeLists.txt");
    std::vector<Library> libraries;
    for (const std::smatch& call : matches(text, R"(hilt_library\((\w+) (\S+)([^)]*)\))")) {
        Library library{call[1], "host/" + call[2].str() + "/"};
        const std::string links = call[3];
        for (const std::smatch& link : matches(links, R"(hilt_(\w+))")) {
            const auto above = std::ranges::find(libraries, link[1].str(), &Library::name);
            if (above == libraries.end()) continue;
            library.linked.insert(above->folder);
            library.linked.insert(above->linked.begin(), above->linked.end());
        }
        libraries.push_back(std::move(library));
    }
    return libraries;
}

const Library& owner_of(const std::string& path, const std::vector<Library>& libraries) {
    return *std::ranges::max_element(libraries, {}, [&](const Library& library) {
        return path.starts_with(library.folder) ? library.folder.size() : 0;
    });
}

/// By the path of each C++ file under a folder: the project's headers that it names.
std::map<std::string, std::set<std::string>> includes_under(const std::string& folder) {
    std::map<std::string, std::set<std::string>> includes;
    for (const fs::path& file : fs::recursive_directory_iterator(source_folder() / folder)) {
        if (file.extension() != ".cpp" && file.extension() != ".hpp") continue;
        std::set<std::string>& own = includes[file.lexically_relative(source_folder()).string()];
        const std::string text = read_file(file);
        const std::string head = text.substr(0, text.find("\nnamespace "));
        for (const std::smatch& include : matches(head, R"re(#include "((?:host|sim|hil)/[^"]*)")re"))
            own.insert(include[1]);
    }
    return includes;
}

}  // namespace

TEST_CASE("the libraries come in the order of the stages, and link none that comes later") {
    const std::vector<std::string> stages{"engine", "model", "frontend", "evidence", "check", "generate", "run", "app"};
    const std::vector<Library> libraries = host_libraries();
    std::vector<std::string> found;
    for (const Library& library : libraries) {
        const std::string stage = library.folder.substr(5, library.folder.find('/', 5) - 5);
        if (found.empty() || found.back() != stage) found.push_back(stage);
    }
    CHECK(found == stages);
    const std::string text = read_file(source_folder() / "host/CMakeLists.txt");
    for (const Library& library : libraries) {
        CAPTURE(library.name);
        const std::string above = text.substr(0, text.find("hilt_library(" + library.name + " "));
        CHECK(matches(above, "\\bhilt_" + library.name + "[ )\n]").empty());
    }
}

TEST_CASE("a source includes only what its library links") {
    const std::vector<Library> libraries = host_libraries();
    std::set<std::string> strays;
    for (const auto& [file, headers] : includes_under("host")) {
        const Library& own = owner_of(file, libraries);
        if (!file.starts_with(own.folder)) strays.insert(file + " is in no library");
        for (const std::string& header : headers) {
            const Library& other = owner_of(header, libraries);
            if (header.starts_with("host/") && &other != &own && !own.linked.contains(other.folder))
                strays.insert(fmt::format("{} includes {}", file, header));
        }
    }
    for (const std::string folder : {"sim", "hil"}) {
        for (const auto& [file, headers] : includes_under(folder)) {
            for (const std::string& header : headers) {
                if (header.starts_with("host/") || (folder == "hil" && header.starts_with("sim/")))
                    strays.insert(fmt::format("{} includes {}", file, header));
            }
        }
    }
    CAPTURE(strays);
    CHECK(strays.empty());
}

TEST_CASE("only the readers of Verilog and of its testbenches know slang, and synthesis knows no reader") {
    const std::vector<Library> libraries = host_libraries();
    for (const std::string& folder : owner_of("host/frontend/synthesis/", libraries).linked)
        CHECK_FALSE(folder.starts_with("host/frontend/"));
    for (const auto& [file, headers] : includes_under("host")) {
        if (file.starts_with("host/frontend/verilog/") || file.starts_with("host/frontend/testbench/")) continue;
        CAPTURE(file);
        CHECK(read_file(source_folder() / file).find("#include <slang/") == std::string::npos);
    }
}

// docs/internals/assessment.md promises both.
TEST_CASE("the checker links no generator, and includes nothing that counts coverage") {
    const std::vector<Library> libraries = host_libraries();
    const Library& checker = owner_of("host/check/checker/", libraries);
    REQUIRE(checker.linked.contains("host/model/design/"));
    for (const std::string& folder : checker.linked)
        CHECK_FALSE(std::regex_match(folder, std::regex("host/(engine/search|generate|run|app)/.*")));

    const std::regex trusted(
        "(hil/core|host/check/checker|host/model/text|host/model/vectors)/.*|"
        "host/model/design/(design|large_memories|netlist|opening|points).hpp|host/frontend/load.hpp|"
        "host/evidence/bundle/(bundle|earlier_proofs).hpp|sim/verilator/verilator_target.hpp");
    for (const auto& [file, headers] : includes_under("host/check/checker")) {
        for (const std::string& header : headers) {
            CAPTURE(file, header);
            CHECK((std::regex_match(header, trusted) && header != "host/model/vectors/traces.hpp"));
        }
    }
}

}  // namespace hilt::testing
