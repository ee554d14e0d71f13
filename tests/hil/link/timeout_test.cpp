#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "hil/core/error.hpp"
#include "hil/link/stream.hpp"
#include "tests/hil/link/bench.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

using Seconds = Deadline::Seconds;

/// A bench on a wire so slow that seconds pass in few clocks, and whose traffic a test can tamper with.
class SlowLink : public ByteLink {
public:
    void send(std::span<const std::uint8_t> bytes) override {
        sent += bytes.size();
        if (bytes.size() <= longest_sent) bench->send(bytes);
        if (loops_back) looped_.insert(looped_.end(), bytes.begin(), bytes.end());
    }
    void receive(Bytes& into, Seconds wait) override {
        time += wait;
        bench->receive(into, Seconds(0));
        for (int i = 0; i < babble; ++i) into.push_back(static_cast<std::uint8_t>(random_()));
        into.insert(into.end(), looped_.begin(), looped_.end());
        looped_.clear();
    }
    [[nodiscard]] Seconds now() const override { return time; }
    [[nodiscard]] double bytes_per_second() const override { return 10'000; }

    std::unique_ptr<Bench> bench = make_bench({.parallel = true});
    Seconds time{0};
    std::size_t sent = 0;
    std::size_t longest_sent = 100'000;
    int babble = 0;
    bool loops_back = false;

private:
    std::mt19937 random_{1};
    Bytes looped_;
};

void read_for(Stream& stream, const SlowLink& link, double seconds) {
    Bytes got;
    for (const Seconds end = link.now() + Seconds(seconds); link.now() < end;) stream.read(got);
}

TEST_CASE("opening gives up on what is not a hilt image") {
    SlowLink link;
    link.bench->to_board.drop = 1;
    SECTION("silence") {}
    SECTION("babble") {
        link.babble = 100;
    }
    SECTION("a loop back") {
        link.loops_back = true;
    }
    Stream stream(link, 1);
    CHECK_FALSE(stream.open(Seconds(0.5)));
    CHECK(link.now() >= Seconds(0.5));
    CHECK(link.now() < Seconds(0.51));
    CHECK_THROWS_AS(stream.write(Bytes{1}), Error);
}

TEST_CASE("three seconds without a frame are an error") {
    SlowLink link;
    Stream stream(link, 1);
    REQUIRE(stream.open(Seconds(1)));
    link.bench->to_host.drop = 1;
    link.babble = GENERATE(0, 20);
    read_for(stream, link, 2.9);
    CHECK_THROWS_WITH(read_for(stream, link, 0.2), Diagnoses("[board-silent] 3 seconds"));
    CHECK(link.sent < 1000);
}

TEST_CASE("a long test is no error, and nor is a caller's pause") {
    SlowLink link;
    Stream stream(link, 1);
    REQUIRE(stream.open(Seconds(1)));
    link.bench->paused = true;
    stream.write(Bytes(5000));
    read_for(stream, link, 25);
    link.time += Seconds(60);
    read_for(stream, link, 1);
    CHECK(stream.backlog() > 0);
}

TEST_CASE("a link that carries polls but no payload is an error") {
    SlowLink link;
    Stream stream(link, 1);
    REQUIRE(stream.open(Seconds(1)));
    link.longest_sent = 20;
    stream.write(Bytes(100));
    read_for(stream, link, 19);
    CHECK_THROWS_WITH(read_for(stream, link, 2), Diagnoses("[link-stalled]"));
}

}  // namespace
}  // namespace hilt::testing
