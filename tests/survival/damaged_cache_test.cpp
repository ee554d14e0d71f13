// Whatever happens to a cache entry costs a build, and nothing more.

#include <fstream>
#include <functional>
#include <map>
#include <set>

#include <catch2/catch_test_macros.hpp>

#include "hil/core/cache.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

void cut_in_half(const fs::path& file) {
    fs::resize_file(file, fs::file_size(file) / 2);
}

/// As a bad disk would, it leaves the size and the time as they were.
void flip_a_bit(const fs::path& file) {
    const auto modified = fs::last_write_time(file);
    std::string bytes = read_file(file);
    bytes.at(bytes.size() / 2) ^= 1;
    std::ofstream(file, std::ios::binary) << bytes;
    fs::last_write_time(file, modified);
}

TEST_CASE("a damaged entry is built again, once") {
    const Workspace work;
    int builds = 0;
    const auto find = [&](const std::string& key) {
        return cached_build((work.path() / "entries").string(), {key}, [&](const fs::path& folder) {
            ++builds;
            write_file(folder / "deep/program", key);
            fs::permissions(folder / "deep/program", fs::perms::owner_all);
        });
    };
    const fs::path other = find("other");
    const fs::path entry = find("wanted");
    const fs::path file = entry / "deep/program";
    const auto clear = [&] { fs::remove_all(entry); };
    const std::map<std::string, std::function<void()>> damages{
        {"cut", [&] { cut_in_half(file); }},
        {"emptied", [&] { fs::resize_file(file, 0); }},
        {"flipped", [&] { flip_a_bit(file); }},
        {"deleted", [&] { fs::remove(file); }},
        {"renamed", [&] { fs::rename(file, entry / "program"); }},
        {"no longer a program", [&] { fs::permissions(file, fs::perms::owner_read); }},
        {"seal cut", [&] { cut_in_half(entry / ".hilt-seal"); }},
        {"folder emptied", [&] { clear(), fs::create_directory(entry); }},
        {"folder made a file", [&] { clear(), write_file(entry, ""); }},
        {"folder made a dead link", [&] { clear(), fs::create_symlink("nowhere", entry); }},
        {"another entry's files", [&] { clear(), fs::copy(other, entry, fs::copy_options::recursive); }}};
    for (const auto& [name, damage] : damages) {
        CAPTURE(name);
        builds = 0;
        damage();
        CHECK(read_file(find("wanted") / "deep/program") == "wanted");
        CHECK(find("wanted") == entry);
        CHECK(builds == 1);
        CHECK(fs::is_empty(work.path() / "entries/unfinished"));
    }
}

TEST_CASE("a run gives the same results after every file that it cached was damaged", "[slow]") {
    const Workspace work;
    work.write("gate.v", "module gate(input a, b, output y); assign y = a && (b || a); endmodule\n");
    work.write("model.cpp", R"(#include "hilt_model.hpp"
struct Gate {
    void step(const hilt::Inputs& in, hilt::Outputs& out) { out.y = in.a; }
};
HILT_MODEL(Gate);
)");
    const fs::path cache = work.path() / "cache";
    // Verilator's runtime is slow to build, so it is borrowed, and the loop below does not follow the link.
    const fs::path runtime = cache_folder() / "runtime";
    fs::create_directories(runtime);
    fs::create_directory(cache);
    fs::create_directory_symlink(runtime, cache / "runtime");
    const auto run = [&] {
        const ProcessResult result = run_process(
            {{hilt_program(), "mcdc", "gate.v", "--model", "model.cpp"}, work.path(), {{"HILT_CACHE", cache}}});
        INFO(result.output);
        REQUIRE(result.ok());
        return work.read("hilt-out/vectors.csv");
    };
    const std::string vectors = run();
    std::set<fs::path> kinds;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(cache)) {
        if (!file.is_regular_file() || file.path().filename() == ".hilt-seal") continue;
        cut_in_half(file.path());
        kinds.insert(*file.path().lexically_relative(cache).begin());
    }
    for (const char* kind : {"verilator", "yosys", "model", "model-runner", "model-header"}) {
        CAPTURE(kind);
        CHECK(kinds.contains(kind));
    }
    CHECK(run() == vectors);
}

}  // namespace
}  // namespace hilt::testing
