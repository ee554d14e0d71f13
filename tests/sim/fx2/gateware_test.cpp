// The compiled firmware between hilt's own stream and gateware.

#include "sim/virtual_board/model/gateware.hpp"

#include <deque>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "firmware/fx2/image.hpp"
#include "firmware/fx2/requests.h"
#include "hil/link/stream.hpp"
#include "hil/player/codec.hpp"
#include "tests/hil/bitstream/designs.hpp"
#include "tests/hil/fifo/sums.hpp"
#include "tests/sim/fx2/bench.hpp"
#include "tests/sim/fx2/mutations.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {
namespace {

/// It gives up after 10 ms of board time, several times what the test takes.
class BenchLink final : public ByteLink {
public:
    explicit BenchLink(Bench& bench) : bench_(bench), end_(bench.time + 10e-3) {}

    void send(std::span<const std::uint8_t> bytes) override {
        bench_.submit({.endpoint = fx2_out_endpoint, .data = {bytes.begin(), bytes.end()}});
    }

    void receive(Bytes& into, Deadline::Seconds /*wait*/) override {
        while (reading_.size() < 16)
            reading_.push_back(bench_.submit({.endpoint = fx2_in_endpoint, .data = Bytes(4096)}));
        bench_.run_slice();
        if (!bench_.error().empty()) throw Bench::Failure(bench_.error());
        if (bench_.time > end_) throw Bench::Failure("timed out");
        for (; !reading_.empty() && bench_.has_finished(reading_.front()); reading_.pop_front()) {
            const emulator::Transfer transfer = bench_.wait(reading_.front());
            into.insert(into.end(), transfer.data.data(), transfer.data.data() + transfer.moved);
        }
    }

    [[nodiscard]] Deadline::Seconds now() const override { return Deadline::Seconds(bench_.time); }
    [[nodiscard]] double bytes_per_second() const override { return 30e6; }

private:
    Bench& bench_;
    double end_;
    std::deque<std::uint64_t> reading_;
};

/// Why a design does not run, or does not run without repairs to the stream, or nothing.
std::string run_failure(std::span<const std::uint8_t> firmware, const BuiltImage& image) {
    Bench bench;
    bench.make_logic = [&] { return emulator::load_gateware(image, 48e6, {}, {}); };
    try {
        bench.load(firmware);
        bench.configure();
        bench.open_link();
        BenchLink link(bench);
        Stream stream(link, 1);
        if (!stream.open(Deadline::Seconds(1))) return "no session";
        for (Bytes identity; identity.size() < identity_size;) stream.read(identity);
        if (!gives_right_sums(stream, 2000)) return "wrong sums";
        return stream.statistics().damaged_frames + stream.statistics().recoveries > 0 ? "repairs" : "";
    } catch (const Bench::Failure& failure) {
        return failure.what();
    }
}

}  // namespace

TEST_CASE("a design runs through the compiled firmware and the gateware, and not with a wrong register", "[slow]") {
    const ImagePlan plan = plan_image(load_board("glasgow"), accumulator(64), std::nullopt);
    const Workspace workspace;
    const BuiltImage image = exported(plan, workspace.path());
    REQUIRE_THAT(run_failure(fx2_image(), image), Catch::Matchers::Equals(""));
    for (const Mutation& mutation : mutations()) {
        if (mutation.is_survivable) continue;
        CAPTURE(mutation.what);
        CHECK_FALSE(run_failure(patched(mutation, mutation.wrong), image).empty());
    }
}

}  // namespace hilt::testing
