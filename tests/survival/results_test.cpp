// An output folder holds all of one run's files, whatever happens to the next.

#include <map>

#include <catch2/catch_test_macros.hpp>

#include "host/evidence/bundle/publication.hpp"
#include "tests/support/workspace.hpp"
#include "tests/survival/victim.hpp"

namespace hilt::testing {
namespace {

using Files = std::map<std::string, std::string>;

/// Two runs have some names in common, and some of their own.
void publish_run(const fs::path& folder, const std::string& run, std::size_t suite_bytes = 10) {
    Publication publication(folder, {});
    publication.add("vectors", ".csv", std::string(suite_bytes, run.front()));
    publication.add("failures/" + run, ".csv", run);
    publication.add_folder("inputs", std::vector<Attachment>{{"top.v", "", run}, {run + "/part.v", "", run}});
    publication.commit(std::vector<Attachment>{{"bundle.json", "", run}, {"report.json", "", run}});
}

Files files_in(const fs::path& folder, bool with_leftovers = true) {
    Files files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const std::string name = entry.path().lexically_relative(folder);
        const bool is_leftover = name.starts_with(".hilt-stage") || name == ".hilt-lock";
        if (entry.is_regular_file() && (with_leftovers || !is_leftover)) files[name] = read_file(entry.path());
    }
    return files;
}

/// What a folder holds after that run alone.
Files files_of(const std::string& run) {
    const Workspace work;
    publish_run(work.path(), run);
    return files_in(work.path());
}

/// For hundreds of runs, each of which would wait for a busy disk.
ScratchFolder folder_in_memory() {
    return ScratchFolder(access("/dev/shm", W_OK) == 0 ? "/dev/shm" : fs::temp_directory_path());
}

/// Leaves `folder` as a run does that is killed among its renames.
void kill_half_way(const fs::path& folder) {
    const Files old_files = files_of("old");
    const ScratchFolder trial = folder_in_memory();
    for (std::size_t call = 0; call == 0 || files_in(trial.path(), false) == old_files; call += 8) {
        publish_run(trial.path(), "old");
        REQUIRE(kill_at_call(call, [&] { publish_run(trial.path(), "new"); }));
    }
    fs::copy(trial.path(), folder, fs::copy_options::recursive);
}

TEST_CASE("a run that is killed at any system call leaves the old results or the new", "[slow]") {
    const Files old_files = files_of("old");
    const Files new_files = files_of("new");
    const ScratchFolder work = folder_in_memory();
    std::map<Files, int> outcomes;
    for (std::size_t call = 0;; ++call) {
        CAPTURE(call);
        publish_run(work.path(), "old");
        REQUIRE(files_in(work.path()) == old_files);
        if (!kill_at_call(call, [&] { publish_run(work.path(), "new"); })) break;
        // The report changes last, so a new one never has old files beside it.
        if (read_file(work.path() / "report.json") == "new")
            CHECK(read_file(work.path() / "vectors.csv") == new_files.at("vectors.csv"));
        finish_replacement(work.path());
        const Files found = files_in(work.path(), false);
        REQUIRE((found == old_files || found == new_files));
        ++outcomes[found];
    }
    CHECK(outcomes[old_files] > 10);
    CHECK(outcomes[new_files] > 10);
}

TEST_CASE("finishing a killed run keeps what the user has edited since") {
    const Workspace work;
    kill_half_way(work.path());
    REQUIRE(work.read("report.json") == "old");
    work.write("vectors.csv", "mine");
    work.write("failures/old.csv", "mine too");
    finish_replacement(work.path());
    CHECK(work.read("report.json") == "new");
    CHECK(work.read("vectors.csv") == "mine");
    CHECK(work.read("failures/old.csv") == "mine too");
}

TEST_CASE("a journal changes nothing outside its folder") {
    using namespace std::string_literals;
    const Workspace work;
    const std::string hash = hash_of(work.write("other/kept", "kept"));
    work.write("out/.hilt-stage/files/link/added", "added");
    fs::create_directory_symlink("../other", work.path() / "out/link");
    work.write("out/.hilt-stage/journal", "+link/added\0\0-link/kept\0"s + hash + "\0-../other/kept\0"s + hash + '\0');
    finish_replacement(work.path() / "out");
    CHECK(files_in(work.path() / "other") == Files{{"kept", "kept"}});
    CHECK_FALSE(fs::exists(work.path() / "out/.hilt-stage"));
}

TEST_CASE("a run that cannot write all its results leaves the old ones") {
    const Workspace work;
    publish_run(work.path(), "old");
    const Files old_files = files_in(work.path());
    // These fail at the first file, at the list of files, at the check for room, and in the middle of a file.
    for (const auto& [limit, bytes] : {std::pair(0, 10), {100, 10}, {1000, 10}, {100'000, 200'000}}) {
        CAPTURE(limit);
        CHECK(exit_code_of(start_victim([&, most = limit, size = bytes] {
                  limit_files_to(most);
                  publish_run(work.path(), "new", size);
              })) == 3);
        CHECK(files_in(work.path()) == old_files);
    }
}

TEST_CASE("of runs that share a folder at once, one leaves all its results") {
    const std::vector<std::string> runs{"a", "b", "c", "d"};
    const Workspace work;
    for (int round = 0; round < 20; ++round) {
        std::vector<pid_t> children;
        children.reserve(runs.size());
        for (const std::string& run : runs) children.push_back(start_victim([&] { publish_run(work.path(), run); }));
        for (const pid_t child : children) CHECK(exit_code_of(child) == 0);
        REQUIRE(files_in(work.path()) == files_of(work.read("report.json")));
    }
}

}  // namespace
}  // namespace hilt::testing
