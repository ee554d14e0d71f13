// Three things want the block RAMs. The design gets what it needs. The player gets enough to keep up with the design's
// clock and to play bursts of some length. The link's buffers, which hide USB's latency, get the rest.

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "constants/hilt_player_protocol.hpp"
#include "hil/bitstream/design_rams.hpp"
#include "hil/bitstream/image.hpp"
#include "hil/bitstream/sources.hpp"
#include "hil/player/layout.hpp"

namespace hilt {
namespace {

constexpr double default_frequency = 12e6;
constexpr std::size_t least_divider = player_protocol::least_divider;
/// A longer counter would slow the link's clock.
constexpr std::size_t greatest_divider = 65536;
constexpr std::size_t least_buffer_log2 = 9;
constexpr std::size_t greatest_buffer_log2 = 12;
/// The link's buffers do not grow at the cost of bursts shorter than this.
constexpr std::size_t useful_burst = 255;

/// Two buffers, in RAMs of 512 bytes. A FIFO link also has a queue of one RAM in each direction.
std::size_t link_rams(const Board& board, std::size_t buffer_log2) {
    return (std::size_t{2} << (buffer_log2 - 9)) + (board.usb.kind == LinkKind::uart ? 0 : 2);
}

/// The fewest link clocks that last as long as a period of `frequency`.
double divider_for(const Board& board, double frequency) {
    return std::ceil(board.link_hz / frequency - 1e-9);
}

/// Rounded up to a kHz, so that asking for it gives this divider.
std::string frequency_option(const Board& board, std::size_t divider) {
    return fmt::format("{:g}MHz", std::ceil(board.link_hz / static_cast<double>(divider) / 1e3) / 1e3);
}

Mark mark_of(const DesignModule& design) {
    if (design.rewinds) return Mark::rewind;
    // A byte more in each vector would slow a link that is the limit. Several clocks rest too often to gain by this.
    const std::optional<std::size_t> rest = design.clocks.size() == 1 ? design.clocks.front().rest : std::nullopt;
    return rest && *rest + 1 == design.idle_inputs.width() && *rest != 0 && *rest % 8 == 0 ? Mark::rest : Mark::none;
}

std::size_t global_nets(Family family) {
    if (family == Family::ice40) return 8;
    return family == Family::ecp5 ? 16 : 32;
}

void check_global_nets(const Board& board, const DesignModule& design) {
    // The harness takes one each for the link's clock, the launch clock, and a FIFO's bus.
    const std::size_t left = global_nets(board.fpga.family) - (board.usb.kind == LinkKind::uart ? 2 : 3);
    if (design.clocks.size() <= left) return;
    const ClockNet& first_without = design.clocks[left];
    throw input_error("too-many-clocks"_name, first_without.place,
                      fmt::format("the {} has no global net left for the clock '{}': '{}' has {} clocks, and the "
                                  "harness leaves {} nets",
                                  board.title, first_without.name, design.top, design.clocks.size(), left),
                      "join some of the clocks in a module around the design, or test a part of it with --top");
}

class RamBudget {
public:
    RamBudget(const Board& board, const DesignModule& design)
        : board_(board), design_(design), design_rams_(count_design_rams(design)) {}

    [[nodiscard]] std::optional<PlayerLayout> layout(std::size_t divider, std::size_t buffer_log2) const {
        const std::size_t taken = design_rams_ + link_rams(board_, buffer_log2);
        if (taken >= board_.fpga.block_rams) return std::nullopt;
        return layout_in(divider, board_.fpga.block_rams - taken);
    }

    [[nodiscard]] Error no_room() const {
        constexpr std::size_t most_to_try = 512;
        std::size_t player = 1;
        while (player < most_to_try && !layout_in(greatest_divider, player)) ++player;
        return input_error(
            "does-not-fit"_name, {},
            fmt::format("'{}' does not fit the {}: it needs {} block RAMs and the harness for its {} at least {}, and "
                        "the FPGA has {}",
                        design_.top, board_.title, design_rams_, widths(),
                        player + link_rams(board_, least_buffer_log2), board_.fpga.block_rams),
            fmt::format("{}use a board with a larger FPGA, or test a part of the design with --top",
                        design_.probe_width > 0 ? "leave out --probes, " : ""));
    }

    [[nodiscard]] Error too_wide(double frequency, std::size_t possible) const {
        return input_error(
            "too-fast"_name, {},
            fmt::format("the block RAMs of the {} cannot move the {} of '{}' at {:g} MHz", board_.title, widths(),
                        design_.top, frequency / 1e6),
            fmt::format("set --frequency to {} or less, {}or use a board with a larger FPGA",
                        frequency_option(board_, possible), design_.probe_width > 0 ? "leave out --probes, " : ""));
    }

private:
    [[nodiscard]] std::optional<PlayerLayout> layout_in(std::size_t divider, std::size_t rams) const {
        return choose_layout(design_.idle_inputs.width(), design_.output_width + design_.probe_width, divider, rams,
                             mark_of(design_));
    }

    [[nodiscard]] std::string widths() const {
        return fmt::format("{} input and {} output bits", design_.idle_inputs.width(),
                           design_.output_width + design_.probe_width);
    }

    const Board& board_;
    const DesignModule& design_;
    std::size_t design_rams_;
};

std::size_t wanted_divider(const Board& board, std::optional<double> frequency) {
    if (!frequency) return std::max(least_divider, static_cast<std::size_t>(divider_for(board, default_frequency)));
    const double fastest = board.link_hz / least_divider;
    const double slowest = board.link_hz / greatest_divider;
    if (*frequency >= slowest && *frequency <= fastest) return static_cast<std::size_t>(divider_for(board, *frequency));
    throw input_error("bad-frequency"_name, {},
                      fmt::format("the {} cannot clock a design at {:g} MHz: a step takes from {} to {} cycles of its "
                                  "link's {:g} MHz",
                                  board.title, *frequency / 1e6, least_divider, greatest_divider, board.link_hz / 1e6),
                      fmt::format("set --frequency between {:g}Hz and {:g}MHz", std::ceil(slowest), fastest / 1e6));
}

std::vector<HarnessParameter> parameters_of(const ImagePlan& plan, const DesignModule& design,
                                            const PlayerLayout& layout, std::size_t buffer_log2) {
    const Bits idle = plan.input_width > 0 ? design.idle_inputs : Bits(1);
    std::vector<HarnessParameter> parameters{
        {"BUFFER_LOG2", std::to_string(buffer_log2)},
        {"INPUT_BITS", std::to_string(idle.width())},
        {"OUTPUT_BITS", std::to_string(std::max<std::size_t>(plan.output_width + plan.probe_width, 1))},
        {"IDLE_INPUTS", fmt::format("{}'h{}", idle.width(), idle.hex())},
        {"MARK_BITS", plan.mark == Mark::none ? "0" : "1"},
        {"CLOCKS", std::to_string(plan.clock_count)},
        {"IMAGE_ID", fmt::format("64'h{:016x}", plan.id)},
        {"DIVIDER", std::to_string(plan.divider)}};
    for (const auto& [name, value] : layout.parameters()) parameters.push_back({name, std::to_string(value)});
    return parameters;
}

}  // namespace

ImagePlan plan_image(const Board& board, const DesignModule& design, std::optional<double> frequency) {
    check_global_nets(board, design);
    const std::size_t wanted = wanted_divider(board, frequency);
    const RamBudget budget(board, design);
    std::size_t buffer_log2 = least_buffer_log2;
    std::optional<PlayerLayout> layout = budget.layout(wanted, buffer_log2);
    if (!layout) throw budget.no_room();
    if (frequency && layout->least_divider > wanted) throw budget.too_wide(*frequency, layout->least_divider);

    const std::size_t divider = std::max(wanted, layout->least_divider);
    const std::size_t least_burst = std::min(layout->burst_steps, useful_burst);
    for (; buffer_log2 < greatest_buffer_log2; ++buffer_log2) {
        const std::optional<PlayerLayout> smaller = budget.layout(divider, buffer_log2 + 1);
        if (!smaller || smaller->least_divider > divider || smaller->burst_steps < least_burst) break;
        layout = smaller;
    }

    ImagePlan plan{.board = board,
                   .frequency = board.link_hz / static_cast<double>(divider),
                   .divider = divider,
                   .burst_steps = layout->burst_steps,
                   .input_width = design.idle_inputs.width(),
                   .output_width = design.output_width,
                   .probe_width = design.probe_width,
                   .top = design.top,
                   .buffer_bytes = std::size_t{1} << buffer_log2,
                   .clock_count = design.clocks.size(),
                   .mark = mark_of(design)};
    // The id is the hash of the files as they are with an id of 0.
    const auto files = [&] { return image_files(plan, design, parameters_of(plan, design, *layout, buffer_log2)); };
    plan.id = std::stoull(SourceSet{files()}.digest().substr(0, 16), nullptr, 16);
    plan.files = files();
    return plan;
}

}  // namespace hilt
