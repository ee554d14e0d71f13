#include <catch2/catch_test_macros.hpp>

#include "tests/support/workspace.hpp"

namespace hilt::testing {

// scripts/demo configures the build before the tests' tools are installed, and CMake would keep that it found none.
TEST_CASE("no test has CMake look for a program") {
    int lists = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_folder() / "tests")) {
        if (entry.path().filename() != "CMakeLists.txt") continue;
        CAPTURE(entry.path());
        CHECK(read_file(entry.path()).find("find_program") == std::string::npos);
        ++lists;
    }
    CHECK(lists > 1);
}

}  // namespace hilt::testing
