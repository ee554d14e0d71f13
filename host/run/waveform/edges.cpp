#include "host/run/waveform/edges.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/text/terminal.hpp"

namespace hilt::measure {
namespace {

/// As `'a' and a falling 'b'`.
std::string edges_text(const Clocking& clocking, ClockSet ticks, ClockSet levels) {
    std::vector<std::string> names;
    for (std::size_t i = 0; const Clock& clock : clocking.clocks()) {
        const ClockSet bit = clock_bit(i++);
        const char* const way = !clock.is_toggled ? "" : (levels & bit) != 0 ? "falling " : "rising ";
        if ((ticks & bit) != 0) names.push_back(fmt::format("{}'{}'", way, clock.name));
    }
    return printable(fmt::format("{}", fmt::join(names, " with ")));
}

}  // namespace

Course::Course(const InstantLogic& logic)
    : logic_(&logic), ticker_(logic.clocking), rests_(logic.rests.any() ? logic.input_words : 0) {}

ClockSet Course::towards(ClockPhase goal) const {
    const ClockSet related = logic_->clocking.related();
    return ((phase().levels ^ goal.levels) & ~related) | (place_ == goal.place ? 0 : due() & related);
}

void Course::take(ClockSet ticks, std::span<Ternary> inputs) {
    if (rests_.empty()) return;
    if (!ticker_.set_rests(ticks, rests_)) throw std::logic_error("a waveform's step has ticks that no test can give");
    for (std::size_t i = 0; i < rests_.size(); ++i) inputs[i].ones |= rests_[i];
    ticker_.advance(ticks);
    if ((ticks & logic_->clocking.related()) != 0) place_ = (place_ + 1) % logic_->clocking.table().size();
}

EdgeFinder::EdgeFinder(const InstantLogic& logic, std::string file, std::string timescale)
    : logic_(logic),
      clocking_(logic.clocking),
      file_(std::move(file)),
      timescale_(std::move(timescale)),
      last_{0, clocking_.all()},
      phase_{clocking_.first_levels() & clocking_.toggled()} {
    ClockSet levels = phase_.levels & clocking_.related();
    for (const ClockSet ticks : clocking_.table()) {
        cycle_.push_back({levels, cycle_.size()});
        levels ^= ticks & clocking_.toggled();
    }
}

Edges EdgeFinder::take(const Instant& now) {
    const Ternary clocks = logic_.clocks_in(now.values);
    const Ternary last = std::exchange(last_, clocks);
    const ClockSet toggled = clocking_.toggled();
    const ClockSet known = clocking_.all() & ~clocks.unknown;
    const ClockSet was_idle = ~last.ones & ~last.unknown & ~toggled;
    Edges edges{std::exchange(is_first_, false) ? Edges::Kind::first : Edges::Kind::ordinary,
                (was_idle & clocks.ones) | (toggled & known & ~last.unknown & (clocks.ones ^ last.ones)),
                (was_idle & clocks.unknown) | (last.unknown & known & (clocks.ones ^ phase_.levels)), phase_};
    // A level that is state, and a place in the table, cannot be left open.
    const bool has_dropped_out = (clocks.unknown & started_ & (toggled | clocking_.related())) != 0;
    started_ |= known;
    const bool is_blind = ((last.unknown | clocks.unknown) & toggled) != 0 && (is_lost_ || edges.sure != 0);
    if (now.after_gap || has_dropped_out || is_blind) {
        is_lost_ = true;
        candidates_ = cycle_;
        return has_dropped_out || lacks_level() ? Edges{Edges::Kind::lost} : search(0, now.time);
    }
    if (is_lost_) {
        if ((last.unknown & known & clocking_.related()) == 0) return search(edges.sure, now.time);
        candidates_ = cycle_;
        return search(0, now.time);
    }
    if (edges.kind == Edges::Kind::first) edges.doubtful = first_edges(clocks);
    follow(edges.sure | edges.doubtful, now.time);
    return edges;
}

// A pulsed clock that starts at its active level may as well be in the pulse before the table's first.
ClockSet EdgeFinder::first_edges(Ternary clocks) const {
    const ClockSet ticks = (clocks.ones ^ phase_.levels) & ~clocks.unknown;
    const ClockSet related = clocking_.related();
    const bool opens_table = related == 0 || (ticks & related) == clocking_.table().front();
    return opens_table ? ticks : ticks & (~related | clocking_.toggled());
}

void EdgeFinder::follow(ClockSet ticks, Time time) {
    if (const ClockSet related = ticks & clocking_.related(); related != 0) {
        if (related != clocking_.table()[phase_.place]) throw broken_ratio(related, time);
        phase_.place = (phase_.place + 1) % cycle_.size();
    }
    phase_.levels ^= ticks & clocking_.toggled();
}

Edges EdgeFinder::search(ClockSet ticks, Time time) {
    const ClockSet levels = last_.ones & clocking_.toggled();
    const ClockSet related = ticks & clocking_.related();
    if (related != 0) {
        std::erase_if(candidates_, [&](ClockPhase each) { return clocking_.table()[each.place] != related; });
        for (ClockPhase& each : candidates_) each = cycle_[(each.place + 1) % cycle_.size()];
    }
    std::erase_if(candidates_, [&](ClockPhase each) { return each.levels != (levels & clocking_.related()); });
    if (candidates_.empty() && !cycle_.empty()) throw broken_ratio(related, time);
    if (candidates_.size() > 1) return {Edges::Kind::lost};
    is_lost_ = false;
    phase_ = {levels, cycle_.empty() ? 0 : candidates_.front().place};
    return {.kind = Edges::Kind::resumed, .phase = phase_};
}

Error EdgeFinder::broken_ratio(ClockSet ticks, Time time) const {
    const std::string what =
        is_lost_ ? "the clocks fit no point of their declared cycle"
                 : fmt::format("the waveform has an edge of {}, where the declared periods give one of {}",
                               edges_text(clocking_, ticks, phase_.levels),
                               edges_text(clocking_, clocking_.table()[phase_.place], phase_.levels));
    return input_error("broken-ratio"_name, {file_}, fmt::format("at {}, {}", time_text(time, timescale_), what),
                       "give each clock the period and the phase that it has there, as --clock NAME:PERIOD:PHASE, or "
                       "leave the periods out");
}

}  // namespace hilt::measure
