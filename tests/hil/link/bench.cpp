#include "tests/hil/link/bench.hpp"

#include <deque>
#include <random>

#include <VLink10.h>
#include <VLink12.h>
#include <VLink9.h>
#include <VUart4.h>

namespace hilt::testing {
namespace {

constexpr double clock_hz = 48e6;
constexpr std::uint64_t clocks_per_bit = 4;

struct Travelling {
    std::uint64_t arrival;
    std::uint8_t byte;
};

std::unique_ptr<VerilatedContext> random_context(unsigned seed) {
    auto context = std::make_unique<VerilatedContext>();
    context->threads(1);
    context->randReset(2);
    context->randSeed(static_cast<int>(seed));
    return context;
}

template <typename Link>
class VerilatedBench final : public Bench {
public:
    explicit VerilatedBench(const BenchOptions& options)
        : options_(options), context_(random_context(options.seed)), random_(options.seed) {
        reset();
    }

    void reset() override {
        link_.rst_i = uart_.rst_i = uart_.rx_i = 1;
        for (int i = 0; i < 4; ++i) edge();
        link_.rst_i = uart_.rst_i = 0;
    }

    void send(std::span<const std::uint8_t> bytes) override {
        for (const std::uint8_t byte : bytes) post(down_, to_board, byte);
    }

    void receive(Bytes& into, Deadline::Seconds wait) override {
        const auto end = clocks_ + static_cast<std::uint64_t>(wait.count() * clock_hz);
        // A host does not wake for each byte.
        do {
            for (int i = 0; i < 128; ++i) clock();
        } while (clocks_ < end && !due(up_));
        while (due(up_)) into.push_back(take(up_));
    }

    [[nodiscard]] Deadline::Seconds now() const override {
        return Deadline::Seconds(static_cast<double>(clocks_) / clock_hz);
    }
    [[nodiscard]] double bytes_per_second() const override {
        return clock_hz / (options_.parallel ? 3 : 10 * clocks_per_bit);
    }

private:
    using Wire = std::deque<Travelling>;

    bool chance(double rate) { return rate > 0 && static_cast<double>(random_()) < rate * std::mt19937::max(); }
    [[nodiscard]] bool due(const Wire& wire) const { return !wire.empty() && wire.front().arrival <= clocks_; }

    static std::uint8_t take(Wire& wire) {
        const std::uint8_t byte = wire.front().byte;
        wire.pop_front();
        return byte;
    }

    void post(Wire& wire, const Noise& noise, std::uint8_t byte) {
        if (chance(noise.drop)) return;
        if (chance(noise.corrupt)) byte ^= 1 + random_() % 255;
        wire.push_back({clocks_ + static_cast<std::uint64_t>(options_.latency * clock_hz), byte});
    }

    // Every output of the gateware comes from registers, so all inputs can be set before the edge.
    void clock() {
        if (options_.parallel) {
            move_bytes();
        } else {
            move_bits();
        }
        play();
        edge();
        ++clocks_;
    }

    void edge() {
        for (const int level : {0, 1}) {
            link_.clk_i = uart_.clk_i = level;
            link_.eval();
            if (!options_.parallel) uart_.eval();
        }
    }

    void move_bytes() {
        link_.rx_valid_i = due(down_);
        if (link_.rx_valid_i && link_.rx_ready_o) link_.rx_data_i = take(down_);
        link_.tx_ready_i = !chance(stall);
        if (link_.tx_valid_o && link_.tx_ready_i) post(up_, to_host, link_.tx_data_o);
    }

    void move_bits() {
        if (clocks_ % clocks_per_bit == 0) {
            if (sending_ == 0 && due(down_)) sending_ = 0x200 | take(down_) << 1;
            uart_.rx_i = sending_ == 0 ? 1 : sending_ & 1;
            sending_ >>= 1;
        }
        if (hearing_ > 0 || uart_.tx_o == 0) {
            if (hearing_ % clocks_per_bit == clocks_per_bit / 2) heard_ = heard_ >> 1 | uart_.tx_o << 9;
            hearing_ = (hearing_ + 1) % (10 * clocks_per_bit);
            if (hearing_ == 0) post(up_, to_host, static_cast<std::uint8_t>(heard_ >> 1));
        }
        link_.rx_data_i = uart_.rx_data_o;
        link_.rx_valid_i = uart_.rx_valid_o;
        link_.tx_ready_i = uart_.tx_ready_o;
        uart_.tx_data_i = link_.tx_data_o;
        uart_.tx_valid_i = link_.tx_valid_o;
    }

    bool awake(std::uint64_t& rests_until) {
        if (clocks_ >= rests_until && chance(stall)) rests_until = clocks_ + random_() % 200;
        return clocks_ >= rests_until && !paused;
    }

    void play() {
        const bool echo = options_.player == Player::echo;
        link_.in_ready_i = awake(reader_rests_until_) && (!echo || consumed.size() < written_ + 2);
        link_.out_valid_i = awake(writer_rests_until_) && (!echo || written_ < consumed.size());
        if (link_.out_valid_i) link_.out_data_i = echo ? consumed[written_] : counted(written_);
        if (link_.out_valid_i && link_.out_ready_o) ++written_;
        if (link_.in_valid_o && link_.in_ready_i) consumed.push_back(link_.in_data_o);
        if (link_.restart_o) {
            ++restarts;
            consumed.clear();
            written_ = 0;
        }
    }

    BenchOptions options_;
    std::unique_ptr<VerilatedContext> context_;
    Link link_{context_.get(), "link"};
    VUart4 uart_{context_.get(), "uart"};
    std::mt19937 random_;
    std::uint64_t clocks_ = 0;
    Wire down_;
    Wire up_;
    unsigned sending_ = 0;       ///< The bits of a character that have yet to go to the board.
    unsigned heard_ = 0;         ///< The last ten bits from the board.
    std::uint64_t hearing_ = 0;  ///< Clocks since the start bit.
    std::size_t written_ = 0;
    std::uint64_t reader_rests_until_ = 0;
    std::uint64_t writer_rests_until_ = 0;
};

}  // namespace

std::unique_ptr<Bench> make_bench(const BenchOptions& options) {
    if (options.buffer_log2 == 9) return std::make_unique<VerilatedBench<VLink9>>(options);
    if (options.buffer_log2 == 10) return std::make_unique<VerilatedBench<VLink10>>(options);
    return std::make_unique<VerilatedBench<VLink12>>(options);
}

}  // namespace hilt::testing
