#include "hil/player/codec.hpp"

#include <catch2/catch_test_macros.hpp>

#include "hil/core/error.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt {
namespace {

Rows rows_for(const Test& test) {
    return rows_of(std::span(&test, 1), test.rows.empty() ? 0 : test.rows.front().inputs.width(), 0);
}

Bytes encoded(const Test& test) {
    const Rows rows = rows_for(test);
    Bytes bytes;
    encode_part(rows, rows.parts.front(), bytes);
    return bytes;
}

// Two ordinary steps, and then a hold of 300.
Test example() {
    return {.name = "t",
            .rows = {{.inputs = Bits(12, 0x123), .repeat = 2}, {.inputs = Bits(12, 0xabc), .repeat = 300}}};
}

TEST_CASE("short repeats are ordinary steps, and long ones holds") {
    CHECK(encoded(example()) == Bytes{0x00, 0x01, 0x23, 0x01, 0x23, 0x01, 0x03, 0xbc, 0x0a, 0x2a, 0x01});
}

TEST_CASE("responses may be cut anywhere, and bytes past the test's end are left") {
    const Bytes answer{1, 2, 0, 0, 3, 100, 0, 4, 0x2b, 1, 4, 0xa5, 0xff};
    const Rows rows = rows_for(example());
    for (std::size_t piece = 1; piece <= answer.size(); ++piece) {
        ResponseDecoder decoder(rows, rows.parts.front(), 3);
        std::vector<std::uint64_t> responses;
        std::size_t used = 0;
        while (!decoder.done()) {
            used += decoder.feed(std::span(answer).subspan(used, std::min(piece, answer.size() - used)));
            decoder.take(decoder.waiting() / 2, responses);
        }
        CHECK(used == answer.size() - 1);
        CHECK(decoder.feed(answer) == 0);
        CHECK_FALSE(decoder.unbroken());
        decoder.take(decoder.waiting(), responses);
        REQUIRE(responses.size() == 302);
        for (std::uint64_t step = 0; step < 302; ++step) {
            REQUIRE(responses[step] == (step < 2 ? step + 1 : step < 102 ? 3 : 4));
        }
    }
}

TEST_CASE("a response that cannot be right is an error") {
    const Rows rows = rows_for(example());
    const auto feed = [&](const Bytes& bytes) { return ResponseDecoder(rows, rows.parts.front(), 3).feed(bytes); };
    CHECK_THROWS_WITH(feed({8}), testing::Diagnoses("[impossible-response] outputs"));
    CHECK_THROWS_WITH(feed({1, 2, 1, 0, 3}), testing::Diagnoses("[impossible-response] for step 3"));
    CHECK_THROWS_WITH(feed({1, 2, 0, 0, 3, 0, 0, 3}), testing::Diagnoses("[impossible-response] for step 2"));
    CHECK_THROWS_WITH(feed({1, 2, 0, 0, 3, 0x2c, 1, 3}), testing::Diagnoses("[impossible-response] for step 302"));
    CHECK_THROWS_WITH(feed({1, 2, 0, 0, 3, 0x2b, 1, 3, 0}), testing::Diagnoses("[impossible-response] should end"));
    CHECK_THROWS_AS(parse_identity(Bytes(identity_size - 1)), Error);
}

TEST_CASE("a rest bit that would be alone in its byte is the mark of a command") {
    const Rows rows = rows_for({.rows = {{.inputs = Bits(9, 0x011), .repeat = 2},
                                         {.inputs = Bits(9, 0x122)},
                                         {.inputs = Bits(9, 0x033)},
                                         {.inputs = Bits(9, 0x144), .repeat = 9}}});
    Bytes bytes;
    encode_part(rows, rows.parts.front(), bytes, Mark::rest);
    CHECK(bytes == Bytes{0x00, 1, 0x11, 0x11, 0x04, 0, 0x22, 0x00, 0, 0x33, 0x07, 0x44, 7, 0});
}

TEST_CASE("a rewind comes before a test's first part alone, and its response is dropped") {
    Rows rows = rows_for({.rows = {{.inputs = Bits(8, 0x5a)}}});
    Bytes bytes;
    encode_part(rows, rows.parts.front(), bytes, Mark::rewind);
    CHECK(bytes == Bytes{0x04, 0, 0x5a, 0x02, 0, 0x5a});
    ResponseDecoder decoder(rows, rows.parts.front(), 16, Mark::rewind);
    for (const std::uint8_t byte : Bytes{9, 9, 1, 2, 0xa4}) CHECK(decoder.feed(Bytes{byte}) == 1);
    REQUIRE(decoder.done());
    std::vector<std::uint64_t> responses;
    decoder.take(decoder.waiting(), responses);
    CHECK(responses == std::vector<std::uint64_t>{0x201});

    rows.parts.front().first_step = 7;
    bytes.clear();
    encode_part(rows, rows.parts.front(), bytes, Mark::rewind);
    CHECK(bytes == Bytes{0x02, 0, 0x5a});
}

TEST_CASE("ports of width 0 take one byte") {
    const Test test{.rows = {{.inputs = Bits()}}};
    CHECK(encoded(test) == Bytes{0x02, 0x00, 0x00});
    const Rows rows = rows_for(test);
    ResponseDecoder decoder(rows, rows.parts.front(), 0);
    CHECK(decoder.feed(Bytes{1, 0xa4}) == 2);
    CHECK(decoder.unbroken());
    CHECK(decoder.waiting() == 1);
}

TEST_CASE("a test with no steps takes no bytes") {
    CHECK(encoded({}).empty());
    const Rows rows = rows_for({});
    CHECK(ResponseDecoder(rows, rows.parts.front(), 8).done());
}

}  // namespace
}  // namespace hilt
