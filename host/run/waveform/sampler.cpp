#include "host/run/waveform/sampler.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace hilt::measure {
namespace {

bool differ(std::span<const Ternary> left, std::span<const Ternary> right, const Bits& mask) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < mask.words().size(); ++i) bits |= left[i].changes(right[i]) & mask.words()[i];
    return bits != 0;
}

}  // namespace

Sampler::Sampler(const Recording& recording, const InstantLogic& logic, Options options)
    : logic_(logic),
      options_(std::move(options)),
      instants_(recording, logic),
      edges_(logic, recording.name, instants_.reader().header().timescale),
      course_(logic),
      settling_(logic),
      replay_(logic),
      found_{.is_like_a_test = logic.is_like_design},
      has_loads_(logic.loading.any()),
      seen_(logic.input_words) {
    if (options_.tracks_state || instants_.needs_design()) state_.emplace(logic);
}

void Sampler::next(Stretch& stretch) {
    stretch_ = &stretch;
    replay_.begin(stretch);
    stretch.steps.clear();
    stretch.skipped = 0;
    stretch.number = stretches_++;
    stretch.is_last = false;
    for (std::vector<Ternary>* words : {&stretch.values, &stretch.before, &stretch.after}) words->clear();
    size_ = std::min(size_ * 4, options_.most_instants);
    while (!stretch.is_last && (stretch.before.size() < size_ * logic_.input_words || replay_.is_opening())) {
        const Instant* now = instants_.next();
        stretch.is_last = now == nullptr;
        if (!stretch.is_last) take(*now);
    }
    if (stretch.is_last && !last_.values.empty() && logic_.interface.clocks.empty() && !found_.left_out)
        add_step(Stretch::Kind::recorded, last_.time, 0, last_.values, last_.values);
    replay_.end();
    found_.is_like_a_test = found_.is_like_a_test && replay_.is_faithful();
}

void Sampler::take(const Instant& now) {
    if (last_.values.empty() || now.after_gap || differ(now.values, last_.values, logic_.driven)) {
        pass(now);
        settle(now.values);
    }
    while (state_ && instants_.needs_design()) {
        const auto [outputs, knows_state] = state_->look(idle(now.values));
        if (!instants_.take_design(outputs, knows_state)) break;
        settle(now.values);
    }
    last_.time = now.time;
    last_.values.clear();
    append(last_.values, now.values);
}

void Sampler::pass(const Instant& now) {
    const Edges edges = edges_.take(now);
    if (now.after_gap) ++found_.gaps;
    if (edges.kind == Edges::Kind::lost || edges.kind == Edges::Kind::resumed) {
        if (!is_lost_ && !now.after_gap) ++found_.doubtful_edges;
        if (!is_lost_) lose();
        is_lost_ = edges.kind == Edges::Kind::lost;
        if (!is_lost_) forget(edges.phase);
    } else if (edges.kind == Edges::Kind::first) {
        start(edges, now.values);
    } else if (logic_.interface.clocks.empty()) {
        add_step(Stretch::Kind::recorded, last_.time, 0, last_.values, last_.values);
    } else if (edges.doubtful != 0) {
        ++found_.doubtful_edges;
        blur(edges.sure | edges.doubtful, edges.sure, last_.values, std::nullopt);
    } else if (edges.sure != 0) {
        tick(edges, now);
    }
    // Nothing shows that these inputs lasted, or that the outputs had followed.
    if (now.is_last && logic_.interface.clocks.empty()) found_.left_out = now.time;
}

void Sampler::start(const Edges& edges, Values values) {
    using enum Order::FirstEdge;
    found_.first_edges = edges.doubtful;
    const ClockSet needed = edges.doubtful & (logic_.clocking.toggled() | logic_.clocking.related());
    const Order::FirstEdge reading = edges_.lacks_level() ? doubtful : options_.order.first_edge;
    if (edges.doubtful == 0 || (reading == none && needed == 0)) return;
    if (reading == taken) {
        add_step(Stretch::Kind::follower, {}, edges.doubtful, values, values);
    } else if (reading == doubtful || logic_.interface.has_derived_clocks) {
        // Were the state held, a derived clock would have its edge in the next step.
        blur(edges.doubtful, 0, values, std::nullopt);
    } else {
        blur(needed, 0, values, true);
    }
}

void Sampler::tick(const Edges& edges, const Instant& now) {
    const Order& order = options_.order;
    const Coincidence kind{edges.sure, edges.sure & edges.phase.levels};
    note_races(kind, now);
    // The file may lack some of the new values.
    if (now.is_last && options_.sees_new) {
        found_.left_out = now.time;
        return;
    }
    const auto exception = order.exceptions.find(kind);
    for (std::size_t i = 0; i < logic_.input_words; ++i) {
        const std::uint64_t early =
            order.early.words()[i] ^ (exception == order.exceptions.end() ? 0 : exception->second.words()[i]);
        seen_[i] = {(now.values[i].ones & early) | (last_.values[i].ones & ~early),
                    (now.values[i].unknown & early) | (last_.values[i].unknown & ~early)};
    }
    if (has_loads_ && options_.sees_new && differ(seen_, last_.values, logic_.loading)) flush(seen_);
    const ClockSet late = (edges.sure & ~order.late) == 0 ? 0 : edges.sure & order.late;
    add_step(Stretch::Kind::recorded, now.time, edges.sure & ~late, last_.values, seen_);
    if (late != 0) add_step(Stretch::Kind::follower, now.time, late, now.values, now.values);
}

void Sampler::note_races(Coincidence edges, const Instant& now) {
    constexpr std::size_t most_kinds = 64;
    const ClockSet unrelated = edges.first & ~logic_.clocking.related();
    const bool coincides = unrelated != 0 && !std::has_single_bit(edges.first);
    const bool races = differ(now.values, last_.values, logic_.inputs);
    if (coincides) found_.coincided |= edges.first;
    if ((coincides || races) && !found_.race) found_.race = now.time;
    if (!races) return;
    auto known = found_.raced.find(edges);
    if (known == found_.raced.end() && found_.raced.size() == most_kinds) return;
    if (known == found_.raced.end()) known = found_.raced.emplace(edges, Bits(logic_.inputs.width())).first;
    Bits& raced = known->second;
    for (std::size_t i = 0; i < logic_.input_words; ++i) {
        const std::uint64_t changed = now.values[i].changes(last_.values[i]) & logic_.inputs.words()[i];
        for (std::uint64_t left = changed & ~raced.words()[i]; left != 0; left &= left - 1)
            raced.set((i * 64) + static_cast<std::size_t>(std::countr_zero(left)), true);
    }
}

void Sampler::blur(ClockSet ticks, ClockSet sure, Values values, std::optional<bool> holds) {
    found_.is_like_a_test = false;
    const ClockSet needed = sure | (ticks & (logic_.clocking.toggled() | logic_.clocking.related()));
    if (needed != 0) replay_.add({Stretch::Kind::added}, needed, course_.phase(), values, {});
    if (has_loads_) add_instant(0, values, values);
    add_instant(ticks, values, values, holds);
}

// Settling twice on the same values of the inputs that act without an edge has the effect of settling once.
void Sampler::settle(Values values) {
    if (!has_loads_ || is_lost_) return;
    if (pending_.empty() || differ(pending_, values, logic_.loading)) {
        flush(values);
        pending_.clear();
        append(pending_, values.first(logic_.input_words));
        has_settled_ = false;
    }
    if (state_) {
        const Values inputs = idle(values);
        state_->take(inputs, inputs);
    }
}

void Sampler::flush(Values next) {
    if (pending_.empty() || has_settled_ || !settling_.leaves_trace(pending_, next)) return;
    if (edges_.lacks_level()) {
        ++found_.doubtful_edges;
        lose();
        return;
    }
    const std::vector<Ternary> values = std::move(pending_);
    add_step(Stretch::Kind::between, last_.time, 0, values, values);
}

void Sampler::add_step(Stretch::Kind kind, Time time, ClockSet ticks, Values before, Values after) {
    const std::size_t instant = stretch_->before.size() / logic_.input_words;
    // The inputs of a step between edges have stood up to now.
    const Ternary clocks = logic_.gated == 0 || last_.values.empty() ? Ternary() : logic_.clocks_in(last_.values);
    const ClockSet earlier = kind == Stretch::Kind::follower ? logic_.gated : 0;
    const ClockSet in_pulse = (clocks.ones | clocks.unknown | earlier) & logic_.gated & ~ticks;
    replay_.add({.kind = kind, .time = time, .in_pulse = in_pulse, .instant = instant}, ticks, course_.phase(),
                options_.sees_new ? after : before, before);
    add_instant(ticks, before, after);
    if (!has_loads_) return;
    // Whichever values an edge saw, the design has then settled on them.
    has_settled_ = options_.sees_new || !differ(before, after, logic_.loading);
    pending_.clear();
    append(pending_, after.first(logic_.input_words));
}

void Sampler::add_instant(ClockSet ticks, Values before, Values after, std::optional<bool> holds,
                          std::optional<bool> inverts) {
    for (std::size_t i = 0; const std::uint64_t mask : logic_.inputs.words()) {
        stretch_->before.push_back({before[i].ones & mask, before[i].unknown & mask});
        stretch_->after.push_back({after[i].ones & mask, after[i].unknown & mask});
        ++i;
    }
    const std::span with_old = std::span(stretch_->before).last(logic_.input_words);
    const std::span with_new = std::span(stretch_->after).last(logic_.input_words);
    course_.take(ticks, with_old);
    for (std::size_t i = 0; i < with_new.size(); ++i) with_new[i].ones |= with_old[i].ones & logic_.rests.words()[i];
    if (holds != false || inverts != false) {
        for (const std::span<Ternary> inputs : {with_old, with_new}) {
            logic_.set(inputs, InstantLogic::holds, holds);
            logic_.set(inputs, InstantLogic::inverts, inverts);
        }
    }
    if (state_) state_->take(with_old, with_new);
}

void Sampler::lose() {
    found_.is_like_a_test = false;
    pending_.clear();
    const std::vector<Ternary> inputs = logic_.unknown_inputs();
    if (state_) {
        replay_.leave_gap(state_->steps_to_forget(inputs));
    } else if (last_.values.empty()) {
        replay_.leave_gap(KnownState(logic_).steps_to_forget(inputs));
    } else {
        found_.lacks_gap_steps = true;
    }
    forget(course_.phase());
}

void Sampler::forget(ClockPhase phase) {
    const std::vector<Ternary> inputs = logic_.unknown_inputs();
    do {
        // A lone clock without a rest bit ticks whatever this says.
        add_instant(course_.towards(phase), inputs, inputs, false, std::nullopt);
    } while (course_.phase() != phase);
}

Sampler::Values Sampler::idle(Values values) {
    idle_.assign(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(logic_.input_words));
    logic_.make_idle(idle_);
    return idle_;
}

}  // namespace hilt::measure
