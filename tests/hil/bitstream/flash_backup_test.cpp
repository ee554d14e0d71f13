// A script stands in for openFPGALoader here, with a file for each board's flash. The real one runs in tests/boards.

#include "hil/bitstream/flash_backup.hpp"

#include <cstdlib>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fmt/format.h>

#include "hil/bitstream/saved_flash.hpp"
#include "tests/support/diagnoses.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr std::size_t flash_size = 256 << 10;

/// It erases `grain` bytes at a time. With a file `cut`, it fails once after writing that many bytes.
constexpr std::string_view flash_loader = R"script(#!/bin/sh
here=${0%/*} flash=${0%/*}/flash-$4
if [ "$5" = --dump-flash ]; then
  [ -e "$here/unreadable" ] && echo 'Failed to read flash'
  head -c "$7" "$flash" >"$8"
  [ -e "$here/short" ] && truncate -s 100 "$8"
  [ -e "$here/noisy" ] && echo $$ | dd of="$8" conv=notrunc status=none
  echo 'Wait for CDONE FAIL'
  exit
fi
size=$(wc -c <"$6") grain=$(cat "$here/grain")
[ -e "$here/protected" ] && flash=/dev/null
head -c $(((size + grain - 1) / grain * grain)) /dev/zero | tr '\0' '\377' | dd of="$flash" conv=notrunc status=none
[ -e "$here/cut" ] && size=$(cat "$here/cut")
head -c "$size" "$6" | dd of="$flash" conv=notrunc status=none
[ -e "$here/cut" ] && rm "$here/cut" && exit 1
echo 'Wait for CDONE DONE'
)script";

std::string random_bytes(unsigned seed, std::size_t size = flash_size) {
    std::mt19937 random(seed);
    std::string bytes(size, 0);
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
}

/// Boards without serial numbers, and a data folder of their own.
class Shelf : public Workspace {
public:
    Shelf() {
        fs::permissions(write("openFPGALoader", flash_loader), fs::perms::owner_all);
        write("grain", "65536");
        setenv("PATH", (path().string() + ":" + search_path_).c_str(), 1);
        use_data("data");
    }
    Shelf(const Shelf&) = delete;
    Shelf& operator=(const Shelf&) = delete;
    ~Shelf() {
        setenv("PATH", search_path_.c_str(), 1);
        setenv("HILT_DATA", data_.c_str(), 1);
    }

    void use_data(const std::string& folder) const { setenv("HILT_DATA", (path() / folder).c_str(), 1); }
    [[nodiscard]] std::string flash(int port = 1) const { return read(fmt::format("flash-1:{}", port)); }
    void set_flash(const std::string& bytes, int port = 1) const { write(fmt::format("flash-1:{}", port), bytes); }
    void swap_boards() const {
        const std::string first = flash(1);
        set_flash(flash(2), 1);
        set_flash(first, 2);
    }

    void program(unsigned seed, int port = 1, std::size_t size = 32'220) {
        const std::string image = random_bytes(seed, size);
        save_and_program(board, at(port), write("image.bin", image), [&](std::string_view text) { said = text; });
        REQUIRE((flash(port).starts_with(image)));
    }
    Restored restore(int port = 1, const fs::path& file = {}) {
        return restore_flash(board, at(port), file, [&](std::string_view text) { said = text; });
    }
    /// Whether a restore leaves the flash with exactly these bytes.
    bool restores(const std::string& bytes, int port = 1) {
        restore(port);
        return flash(port) == bytes;
    }

    Board board = load_board("icestick");
    std::string said;

private:
    static UsbDevice at(int port) { return {.address = {.bus = 1, .device = port}, .port = fmt::format("1-{}", port)}; }

    std::string search_path_ = std::getenv("PATH");
    std::string data_ = std::getenv("HILT_DATA");
};

TEST_CASE("a flash is saved once, however many images follow, and comes back whole") {
    Shelf shelf;
    shelf.write("grain", GENERATE("4096", "65536"));
    const std::string own = GENERATE(true, false) ? random_bytes(1) : std::string(flash_size, '\xff');
    shelf.set_flash(own);
    shelf.program(10);
    shelf.program(11);
    const std::vector<fs::path> copies = list_flash_copies("");
    REQUIRE(copies.size() == 1);
    CHECK((read_file(copies[0]) == own.substr(0, 65536)));
    CHECK_THAT(shelf.said, ContainsSubstring(copies[0].string()));
    CHECK(shelf.restores(own));
    CHECK_FALSE(shelf.restore().was_written);
    CHECK(noted_flash_writes().empty());
}

TEST_CASE("images of several sizes leave nothing behind") {
    Shelf shelf;
    shelf.write("grain", GENERATE("4096", "65536"));
    shelf.set_flash(random_bytes(1));
    // The mark takes the second of these into another block.
    for (const std::size_t size : {32'220U, 65'536U, 140'000U, 5'000U}) shelf.program(10, 1, size);
    CHECK(shelf.restores(random_bytes(1)));
}

TEST_CASE("boards without serial numbers get their own contents back, whichever ports they are in") {
    Shelf shelf;
    for (const int port : {1, 2}) {
        shelf.set_flash(random_bytes(port), port);
        shelf.program(10, port);
    }
    shelf.swap_boards();
    CHECK(shelf.restores(random_bytes(2), 1));
    CHECK(shelf.restores(random_bytes(1), 2));
}

TEST_CASE("what the user writes between two runs is saved too, and is never overwritten by a restore") {
    Shelf shelf;
    shelf.write("grain", "4096");
    shelf.set_flash(random_bytes(1));
    shelf.program(10);

    SECTION("a short design, which leaves hilt's mark in place") {
        const std::string own = shelf.flash().replace(0, 4096, random_bytes(2, 4096));
        shelf.set_flash(own);
        CHECK_THAT(error_from([&] { shelf.restore(); }).what(), ContainsSubstring("holds no image of hilt's"));
        CHECK((shelf.flash() == own));
        shelf.program(11);
        CHECK(shelf.restores(own));
        CHECK(find_flash_copy(flash_id(random_bytes(1, 65536))));
    }
    SECTION("data behind hilt's image") {
        shelf.set_flash(shelf.flash().replace(40'960, 4096, random_bytes(2, 4096)));
        shelf.write("grain", "65536");
        if (GENERATE(true, false)) shelf.program(11);
        CHECK(shelf.restores(random_bytes(1).replace(40'960, 4096, random_bytes(2, 4096))));
    }
}

TEST_CASE("a write that was cut short is not taken for the user's") {
    Shelf shelf;
    shelf.set_flash(random_bytes(1), 1);
    shelf.set_flash(random_bytes(2), 2);
    const std::string written = GENERATE("0", "10000", "32240");
    const auto cut_short = [&](const std::function<void()>& work) {
        shelf.write("cut", written);
        CHECK(error_from(work).status() == ExitStatus::tool_failed);
    };
    cut_short([&] { shelf.program(10); });
    SECTION("by a restore, even one that is cut short itself") {
        cut_short([&] { shelf.restore(); });
        CHECK(shelf.restores(random_bytes(1)));
    }
    SECTION("by later runs, with another board in that port meanwhile") {
        cut_short([&] { shelf.program(11); });
        shelf.swap_boards();
        shelf.program(10);
        CHECK(shelf.restores(random_bytes(2)));
        if (written == "0") shelf.swap_boards();
        const int port = written == "0" ? 1 : 2;
        shelf.program(12, port);
        CHECK(shelf.restores(random_bytes(1), port));
    }
    CHECK(noted_flash_writes().empty());
}

TEST_CASE("a flash that cannot be saved is not overwritten") {
    Shelf shelf;
    shelf.set_flash(random_bytes(1));
    const std::string obstacle = GENERATE("data", "unreadable", "short", "noisy", "--offset=0x1000", "--bulk-erase");
    CAPTURE(obstacle);
    shelf.write(obstacle, "");
    if (obstacle.starts_with("--")) shelf.board.loader_arguments.back() = obstacle;
    CHECK_THAT(error_from([&] { shelf.program(10); }).what(), ContainsSubstring("overwrites no flash"));
    CHECK((shelf.flash() == random_bytes(1)));
    CHECK(shelf.said.empty());
}

TEST_CASE("a damaged copy is not written, and a write that does not take is an error") {
    Shelf shelf;
    shelf.set_flash(random_bytes(1));
    shelf.program(10);
    shelf.write("protected", "");
    CHECK_THAT(error_from([&] { shelf.restore(); }).what(), Diagnoses("[flash-unreliable]"));
    fs::remove(shelf.path() / "protected");

    const std::string programmed = shelf.flash();
    fs::resize_file(list_flash_copies("").at(0), 1000);
    CHECK_THAT(error_from([&] { shelf.restore(); }).what(), ContainsSubstring("is damaged"));
    CHECK((shelf.flash() == programmed));
}

TEST_CASE("a board that another computer has programmed since is still restored by the first") {
    Shelf shelf;
    shelf.set_flash(random_bytes(1));
    shelf.program(10);
    shelf.use_data("elsewhere");
    shelf.program(11);
    shelf.use_data("data");
    CHECK(shelf.restores(random_bytes(1)));
}

TEST_CASE("a named file is written only after the user's contents are saved") {
    Shelf shelf;
    shelf.set_flash(random_bytes(1));
    CHECK(shelf.restore(1, shelf.write("mine.bin", "mine")).was_written);
    CHECK((shelf.flash() == random_bytes(1).replace(0, 4, "mine")));
    CHECK(shelf.restore(1, list_flash_copies("").at(0)).was_written);
    CHECK((shelf.flash() == random_bytes(1)));
}

TEST_CASE("the flash of another family, whose images have no mark, is restored too") {
    Shelf shelf;
    shelf.board.fpga.family = Family::ecp5;
    // Its loader says nothing of CDONE.
    std::string loader(flash_loader);
    loader.erase(loader.find("FAIL'"), 4);
    fs::permissions(shelf.write("openFPGALoader", loader), fs::perms::owner_all);
    shelf.set_flash(random_bytes(1));
    for (const std::size_t size : {70'000U, 140'000U, 5'000U}) shelf.program(10, 1, size);
    CHECK(shelf.restores(random_bytes(1)));
}

}  // namespace
}  // namespace hilt::testing
