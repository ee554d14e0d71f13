#include <atomic>
#include <csignal>

#include <catch2/catch_test_macros.hpp>

#include "hil/core/cache.hpp"
#include "hil/core/parallel.hpp"
#include "hil/core/process.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

using namespace hilt;
using namespace hilt::testing;
using namespace std::string_view_literals;

TEST_CASE("text reads the same however it was saved") {
    const Workspace work;
    for (const std::string_view bytes : {"a\xc3\xa9\nb"sv,
                                         "\xef\xbb\xbf"
                                         "a\xc3\xa9\r\nb"sv,
                                         "a\xe9\rb"sv,
                                         "\xff\xfe"
                                         "a\0\xe9\0\r\0\n\0b\0"sv,
                                         "\xfe\xff\0a\0\xe9\0\n\0b"sv, "a\0\xe9\0\n\0b\0"sv}) {
        CHECK(read_text(work.write("text", bytes)) == "a\xc3\xa9\nb");
    }
    const Error missing = error_from([&] { read_text(work.path() / "none.v"); });
    CHECK(missing.status() == ExitStatus::bad_input);
    CHECK_THAT(missing.what(), Diagnoses("[unreadable-file] none.v: error"));
}

TEST_CASE("arguments reach a program as they are") {
    const ProcessResult result = run_process({{"printf", "%s|", "a b", "$HOME; *", ""}});
    CHECK(result.ok());
    CHECK(result.output == "a b|$HOME; *||");
    CHECK(run_process({{"false"}}).exit_code == 1);
    CHECK(error_from([] { run_process({{"./no such program"}}); }).status() == ExitStatus::tool_failed);
}

TEST_CASE("a program ends with its deadline, or with its owner") {
    const ProcessResult result = run_process({{"sleep", "600"}}, Deadline(Deadline::Seconds(0.05)));
    CHECK(result.expired);
    CHECK(result.signal == SIGKILL);

    const int id = Process({{"sleep", "600"}}).id();
    CHECK(kill(id, 0) == -1);
}

TEST_CASE("a cache entry is built once, and only a whole one is kept") {
    const Workspace work;
    const std::vector<std::string> key{work.path().string()};
    const auto fail = [](const fs::path& folder) {
        write_file(folder / "result", "half");
        throw tool_error("cannot-write"_name, "no space", "");
    };
    CHECK_THROWS_AS(cached_build("test", key, fail), Error);

    std::atomic<int> builds = 0;
    std::vector<fs::path> entries(4);
    parallel_for(entries.size(), entries.size(), [&](std::size_t i) {
        entries[i] = cached_build("test", key, [&](const fs::path& folder) {
            ++builds;
            write_file(folder / "result", "whole");
        });
    });
    CHECK(builds == 1);
    for (const fs::path& entry : entries) CHECK(read_file(entry / "result") == "whole");

    const auto nothing = [](const fs::path&) {};
    CHECK(cached_build("test", {"ab", "c"}, nothing) != cached_build("test", {"a", "bc"}, nothing));
    CHECK(sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}
