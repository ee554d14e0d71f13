#include "hil/link/stream.hpp"

#include <algorithm>
#include <array>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "hil/link/frames.hpp"
#include "tests/hil/link/bench.hpp"
#include "tests/support/diagnoses.hpp"

namespace hilt::testing {
namespace {

using Seconds = Deadline::Seconds;

Bytes random_bytes(std::size_t count, unsigned seed = 1) {
    std::mt19937 random(seed);
    Bytes bytes(count);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
    return bytes;
}

/// An open stream on a bench.
struct Rig {
    explicit Rig(const BenchOptions& options, Noise noise = {}) : bench(make_bench(options)), stream(*bench, 1) {
        bench->to_board = bench->to_host = noise;
        REQUIRE(stream.open(Seconds(1)));
    }

    void run_for(double seconds) {
        for (const Seconds end = bench->now() + Seconds(seconds); bench->now() < end;) stream.read(got);
    }

    /// Checks that the bytes come back, and returns the share of the wire's capacity that they took.
    double echo(const Bytes& bytes) {
        const Seconds start = bench->now();
        got.clear();
        stream.write(bytes);
        while (got.size() < bytes.size() && bench->now() < start + Seconds(2)) stream.read(got);
        REQUIRE(got.size() == bytes.size());
        REQUIRE(std::ranges::equal(got, bytes));
        return share(bytes.size(), (bench->now() - start).count());
    }

    /// The smaller of the two directions' shares, with a counting player and after a time to settle.
    double saturate(double seconds) {
        const Bytes bytes = random_bytes(static_cast<std::size_t>((seconds + 0.01) * bench->bytes_per_second()));
        stream.write(bytes);
        run_for(0.006);
        const LinkStatistics before = stream.statistics();
        run_for(seconds);
        REQUIRE(std::equal(bench->consumed.begin(), bench->consumed.end(), bytes.begin()));
        REQUIRE(std::ranges::all_of(got, [i = std::size_t{0}](auto byte) mutable { return byte == counted(i++); }));
        const double down = share(stream.statistics().sent_bytes - before.sent_bytes, seconds);
        const double up = share(stream.statistics().received_bytes - before.received_bytes, seconds);
        UNSCOPED_INFO("share to the board " << down << ", to the host " << up);
        return std::min(down, up);
    }

    [[nodiscard]] double share(std::size_t bytes, double seconds) const {
        return static_cast<double>(bytes) / seconds / bench->bytes_per_second();
    }

    std::unique_ptr<Bench> bench;
    Stream stream;
    Bytes got;
};

TEST_CASE("payload fills a clean wire in both directions at once", "[slow]") {
    const auto [size, latency, least] =
        GENERATE(table<int, double, double>({{9, 0, 0.90}, {10, 0, 0.93}, {12, 0, 0.93}, {12, 0.001, 0.93}}));
    CAPTURE(size, latency);
    Rig rig({.buffer_log2 = size, .player = Player::count, .latency = latency});
    CHECK(rig.saturate(0.08) > least);
    CHECK(rig.stream.statistics().damaged_frames == 0);
    CHECK(rig.stream.statistics().resent_bytes == 0);
    CHECK(rig.stream.statistics().recoveries == 0);
}

TEST_CASE("payload fills the wire when each byte out waits for a byte in", "[slow]") {
    const auto [size, latency] = GENERATE(table<int, double>({{10, 0}, {12, 0.001}}));
    CAPTURE(size, latency);
    CHECK(Rig({.buffer_log2 = size, .latency = latency}).echo(random_bytes(150'000)) > 0.93);
}

TEST_CASE("without the UART, the link moves a byte every third clock") {
    CHECK(Rig({.buffer_log2 = 12, .player = Player::count, .parallel = true}).saturate(0.01) > 0.93);
}

TEST_CASE("no byte is lost, repeated or altered on a noisy wire", "[slow]") {
    const auto [size, latency, parallel, rate, least] = GENERATE(table<int, double, bool, double, double>({
        {9, 0, false, 0.002, 0.1},
        {10, 0, false, 0.002, 0.1},
        {10, 0, false, 0.0001, 0.5},
        {12, 0.001, false, 0.002, 0.03},
        {12, 0.001, false, 0.0001, 0.3},
        {12, 0, true, 0.002, 0.03},
    }));
    CAPTURE(size, latency, parallel, rate);
    Rig rig({.buffer_log2 = size, .latency = latency, .parallel = parallel}, {.corrupt = rate, .drop = rate});
    CHECK(rig.echo(random_bytes(rate > 0.001 ? 20'000 : 60'000)) > least);
    CHECK(rig.bench->restarts == 1);
}

TEST_CASE("offsets and sequence numbers wrap, through noise and a stalling player", "[slow]") {
    const unsigned seed = GENERATE(range(1U, 10U));
    CAPTURE(seed);
    Rig rig({.buffer_log2 = std::array{9, 10, 12}[seed % 3], .parallel = true, .seed = seed}, {0.002, 0.002});
    rig.bench->stall = 0.001 * seed;
    rig.echo(random_bytes(70'000, seed));
}

TEST_CASE("damage is counted in whichever direction it strikes") {
    Rig rig({.parallel = true});
    (GENERATE(true, false) ? rig.bench->to_board : rig.bench->to_host) = GENERATE(Noise{0.001, 0}, Noise{0, 0.001});
    rig.echo(random_bytes(20'000));
    const LinkStatistics& statistics = rig.stream.statistics();
    CHECK(statistics.recoveries >= 10);
    CHECK(statistics.damaged_frames >= statistics.recoveries);
    CHECK(statistics.resent_bytes >= 32 * statistics.recoveries);
}

TEST_CASE("a payload may be all flags and escapes") {
    Rig rig({.parallel = GENERATE(true, false)}, {0.001, 0.001});
    Bytes bytes = random_bytes(5000);
    for (std::uint8_t& byte : bytes) byte = std::array<std::uint8_t, 4>{0x7e, 0x7d, 0x5e, 0x5d}[byte % 4];
    bytes.insert(bytes.end(), 1000, 0x7e);
    rig.echo(bytes);
}

TEST_CASE("a lost last frame is found by a poll") {
    Rig rig({});
    Noise& noise = GENERATE(true, false) ? rig.bench->to_board : rig.bench->to_host;
    noise.drop = 1;
    rig.stream.write(Bytes{1, 2, 3});
    rig.run_for(0.0005);
    noise.drop = 0;
    CHECK(rig.got.empty());
    rig.run_for(0.003);
    CHECK(rig.got == Bytes{1, 2, 3});
    CHECK(rig.stream.backlog() == 0);
}

TEST_CASE("short exchanges survive noise") {
    Rig rig({.parallel = true}, {0.002, 0.002});
    for (unsigned length = 1; length < 300; ++length) rig.echo(random_bytes(length, length));
}

TEST_CASE("a busy player holds the host back, and still answers") {
    Rig rig({.buffer_log2 = 9, .parallel = true});
    rig.bench->paused = true;
    const Bytes bytes = random_bytes(3000);
    rig.stream.write(bytes);
    rig.run_for(0.01);
    CHECK(rig.stream.backlog() >= 3000 - 512);

    SECTION("with nothing else on the wire") {}
    SECTION("and a frame beyond the credit overwrites nothing") {
        Bytes wire;
        append_frame(wire, {.payload = Bytes(900, 0xaa)});
        rig.bench->send(wire);
        rig.run_for(0.001);
        CHECK(rig.stream.statistics().damaged_frames == 1);
    }
    rig.bench->paused = false;
    rig.run_for(0.001);
    CHECK(std::ranges::equal(rig.got, bytes));
    CHECK(rig.stream.statistics().recoveries == 0);
}

TEST_CASE("a session opens in the middle of an abandoned one") {
    const bool parallel = GENERATE(true, false);
    const auto bench = make_bench({.latency = 0.0002, .parallel = parallel});
    bench->to_board = bench->to_host = {0.001, 0.001};
    for (unsigned run = 0; run < 20; ++run) {
        CAPTURE(parallel, run);
        // One run is killed in its handshake, and the next in mid-stream and mid-frame.
        static_cast<void>(Stream(*bench, 100 + run).open(Seconds(0.00015 * run)));
        Stream stream(*bench, run);
        REQUIRE(stream.open(Seconds(1)));
        const Bytes bytes = random_bytes(5000, run);
        stream.write(bytes);
        Bytes got;
        while (got.size() < 1 + 50 * std::size_t{run}) stream.read(got);
        REQUIRE(std::equal(got.begin(), got.end(), bytes.begin()));
        bench->send(Bytes{0x02, 0x33, 0x7d});
    }
}

TEST_CASE("a board that is reset in mid-run is an error, and can be opened again") {
    Rig rig({});
    rig.echo(random_bytes(100));
    (*rig.bench).reset();
    CHECK_THROWS_WITH(rig.run_for(0.01), Diagnoses("[board-reset]"));
    REQUIRE(rig.stream.open(Seconds(1)));
    rig.echo(random_bytes(100));
}

}  // namespace
}  // namespace hilt::testing
