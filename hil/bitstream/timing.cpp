#include "hil/bitstream/timing.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/bitstream/link_kind.hpp"
#include "hil/core/error.hpp"

namespace hilt {
namespace {

/// When in a step a register is clocked. The design's clock falls as the launch clock rises.
enum class Edge : std::uint8_t { link, launch, design };

/// A clock of any other name is one of the design's.
Edge edge_of(const std::string& event) {
    if (event.ends_with(" link_clk")) return Edge::link;
    return event.ends_with(" launch_clk") || event.starts_with("negedge") ? Edge::launch : Edge::design;
}

/// How much later than the link clock a derived clock may arrive: a flip-flop, a route and a global buffer.
double buffer_margin(const Board& board) {
    return board.fpga.device.starts_with("hx") ? 5 : 10;
}

/// A derived clock is late, which only helps a path that ends at it.
constexpr double late_capture_margin = 1;

PathCheck check_for(const TimedPath& path, double margin) {
    const Edge from = edge_of(path.from);
    const Edge to = edge_of(path.to);
    const double time = path.nanoseconds;
    if (from == Edge::link) {
        if (to == Edge::link) return {"link to link", time};
        return {to == Edge::launch ? "link to inputs" : "link to design", time, late_capture_margin};
    }
    if (from == Edge::launch) {
        if (to == Edge::launch) return {"inputs to falling edge", time, margin, true, 0};
        return {to == Edge::link ? "inputs to outputs" : "inputs to registers", time, margin, true, 1};
    }
    if (to == Edge::launch) return {"registers to falling edge", time, margin};
    if (to == Edge::link) return {"registers to outputs", time, margin, true, 0};
    if (path.from != path.to) return {"between clocks", time, margin, true, 0};
    return {"registers to registers", time, 0, true, 0};
}

bool is_bus(const std::string& event) {
    return event.ends_with(" bus_clk");
}

/// For a path that starts or ends on the bus's clock.
PathCheck bus_check_for(const TimedPath& path) {
    if (is_bus(path.from) && is_bus(path.to)) {
        // Inputs are taken on the falling edge, and the clock may be low for only 45% of its period. Of all the
        // clock's paths nextpnr reports the worst at 50%, so each must have that tenth to spare.
        const bool half = path.from != path.to;
        const double time = half ? 2 * path.nanoseconds : path.nanoseconds;
        return {.name = half ? "pins to bus, doubled" : "bus to bus",
                .nanoseconds = time,
                .margin = time / 9,
                .on_bus = true};
    }
    // A Gray-coded pointer must arrive before its next change, a period of its own clock later.
    if (edge_of(path.from) == Edge::link) return {"link to bus", path.nanoseconds};
    if (edge_of(path.to) == Edge::link) return {.name = "bus to link", .nanoseconds = path.nanoseconds, .on_bus = true};
    throw tool_error(
        "clock-crossing"_name,
        fmt::format("nextpnr reports a path from {} to {}, which nothing synchronises", path.from, path.to),
        "this is a fault in hilt: please report it with the design");
}

double periods_of(const PathCheck& check, std::size_t divider) {
    return check.in_step ? static_cast<double>(divider - check.lost) : 1;
}

}  // namespace

Timing::Timing(const Board& board, std::span<const TimedPath> paths, bool asynchronous_resets, double lateness)
    : link_hz_(board.link_hz), bus_hz_(bus_hz(board.usb.kind)) {
    const double margin = std::max(buffer_margin(board), lateness);
    bool has_link = false;
    bool has_bus = false;
    for (const TimedPath& path : paths) {
        if (is_bus(path.from) || is_bus(path.to)) {
            checks_.push_back(bus_check_for(path));
            has_bus = has_bus || (is_bus(path.from) && is_bus(path.to));
            continue;
        }
        checks_.push_back(check_for(path, margin));
        if (edge_of(path.to) != Edge::link) continue;
        has_link = has_link || edge_of(path.from) == Edge::link;
        // nextpnr ends a path at a reset pin, but the register answers in the same step. The second margin is for
        // the reset's own way from the inputs.
        if (asynchronous_resets && edge_of(path.from) == Edge::design) {
            checks_.push_back({"resets to outputs", path.nanoseconds, 2 * margin, true, 1});
        }
    }
    if (!has_link || (bus_hz_ > 0 && !has_bus)) {
        throw tool_error(
            "bad-tool-output"_name,
            fmt::format("nextpnr's timing report does not name the clock {}_clk", has_link ? "bus" : "link"),
            "use nextpnr-ice40 0.4");
    }
}

double Timing::link_fmax() const {
    double slowest = 0;
    for (const PathCheck& check : checks_) {
        if (!check.in_step && !check.on_bus) slowest = std::max(slowest, check.nanoseconds + check.margin);
    }
    return 1e9 / slowest;
}

double Timing::bus_fmax() const {
    double slowest = 0;
    for (const PathCheck& check : checks_) {
        if (check.on_bus) slowest = std::max(slowest, check.nanoseconds + check.margin);
    }
    return slowest > 0 ? 1e9 / slowest : 0;
}

double Timing::harness_share() const {
    const double link = link_fmax() / link_hz_;
    return bus_hz_ > 0 ? std::min(link, bus_fmax() / bus_hz_) : link;
}

double Timing::design_fmax(std::size_t divider) const {
    double link_period = 0;
    for (const PathCheck& check : checks_) {
        if (!check.in_step) continue;
        link_period = std::max(link_period, (check.nanoseconds + check.margin) / periods_of(check, divider));
    }
    return (link_period > 0 ? 1e9 / link_period : link_fmax()) / static_cast<double>(divider);
}

std::size_t Timing::least_divider() const {
    std::size_t divider = 1;
    for (const PathCheck& check : checks_) {
        const double periods = std::ceil((check.nanoseconds + check.margin) * link_hz_ / 1e9);
        if (check.in_step) divider = std::max(divider, static_cast<std::size_t>(periods) + check.lost);
    }
    return divider;
}

std::string Timing::table(std::size_t divider) const {
    std::vector<std::string> lines;
    for (const PathCheck& check : checks_) {
        const double allowed = periods_of(check, divider) * 1e9 / (check.on_bus ? bus_hz_ : link_hz_);
        lines.push_back(fmt::format("{:<25} {:6.1f} ns + {:2.2g} ns of margin, in {:6.1f} ns{}", check.name,
                                    check.nanoseconds, check.margin, allowed,
                                    check.nanoseconds + check.margin > allowed ? ": too slow" : ""));
    }
    return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace hilt
