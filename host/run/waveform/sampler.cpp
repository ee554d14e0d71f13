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
      interface_(logic.interface),
      options_(std::move(options)),
      instants_(recording, logic),
      found_{.raced = Bits(logic.inputs.width())} {
    if (options_.tracks_state || instants_.needs_design()) state_.emplace(logic);
}

void Sampler::next(Stretch& stretch) {
    stretch_ = &stretch;
    stretch.steps.clear();
    stretch.skipped = 0;
    stretch.number = stretches_++;
    stretch.is_last = false;
    for (std::vector<Ternary>* words : {&stretch.values, &stretch.before, &stretch.after}) words->clear();
    size_ = std::min(size_ * 4, options_.most_instants);
    while (!stretch.is_last &&
           (stretch.before.size() < size_ * logic_.input_words || (can_open_ && held_steps_ != 0))) {
        const Instant* now = instants_.next();
        stretch.is_last = now == nullptr;
        if (!stretch.is_last) take(*now);
        if (stretch.is_last && !last_.values.empty() && interface_.clocks.empty()) take_step(last_.time, last_.values);
    }
    if (can_open_ && interface_.has_stated_resets()) stretch.skipped = stretch.steps.size();
    found_.is_like_a_test = found_.is_like_a_test && stretch.skipped == 0;
}

void Sampler::take(const Instant& now) {
    if (now.after_gap) forget();
    const bool is_continued = !last_.values.empty() && !now.after_gap;
    if (!is_continued || differ(now.values, last_.values, logic_.driven)) {
        if (is_continued) pass_edge(now);
        settle(now.values);
    }
    while (state_ && instants_.needs_design()) {
        std::vector<Ternary> inputs = now.values;
        logic_.set(inputs, InstantLogic::clock_level, !logic_.active_level);
        const auto [outputs, knows_state] = state_->look(inputs);
        if (!instants_.take_design(outputs, knows_state)) break;
        settle(now.values);
    }
    if (!interface_.clocks.empty() && (resets_in(now.values) & ~resets_in(pulse_)) != 0) pulse_ = now.values;
    last_.time = now.time;
    last_.values.clear();
    append(last_.values, now.values);
}

void Sampler::pass_edge(const Instant& now) {
    if (interface_.clocks.empty()) {
        take_step(last_.time, last_.values);
        return;
    }
    const std::optional<bool> from = logic_.clock_in(last_.values);
    const std::optional<bool> to = logic_.clock_in(now.values);
    if (from == to || from == true || to == false) return;
    for (std::size_t i = 0; i < logic_.input_words; ++i) {
        const std::uint64_t changed = now.values[i].changes(last_.values[i]) & logic_.inputs.words()[i];
        if (changed != 0 && !found_.race) found_.race = now.time;
        for (std::uint64_t left = changed & ~found_.raced.words()[i]; left != 0; left &= left - 1)
            found_.raced.set((i * 64) + static_cast<std::size_t>(std::countr_zero(left)), true);
    }
    if (from && to) {
        take_step(now.time, now.values);
        return;
    }
    ++found_.doubtful_edges;
    found_.is_like_a_test = false;
    flush();
    add_instant(last_.values, now.values, std::nullopt);
}

// Settling twice on the same values of what latches and asynchronous resets read has the effect of settling once.
void Sampler::settle(Values values) {
    if (logic_.loads.empty()) return;
    if (state_) state_->take(values, values);
    if (!pending_.empty() && !differ(pending_, values, logic_.loading)) return;
    flush();
    append(pending_, inputs_of(values));
}

void Sampler::flush() {
    if (pending_.empty()) return;
    found_.is_like_a_test = std::exchange(follows_edge_, false) && found_.is_like_a_test;
    append(stretch_->before, pending_);
    append(stretch_->after, pending_);
    pending_.clear();
}

void Sampler::add_instant(Values before, Values after, std::optional<bool> takes_edge) {
    for (std::size_t i = 0; i < logic_.input_words; ++i) {
        const std::uint64_t early = options_.early.words()[i];
        stretch_->before.push_back(before[i]);
        stretch_->after.push_back({(after[i].ones & early) | (before[i].ones & ~early),
                                   (after[i].unknown & early) | (before[i].unknown & ~early)});
    }
    const std::span with_old = std::span(stretch_->before).last(logic_.input_words);
    const std::span with_new = std::span(stretch_->after).last(logic_.input_words);
    for (const std::span<Ternary> inputs : {with_old, with_new}) {
        logic_.set(inputs, InstantLogic::clock_level, !logic_.active_level);
        logic_.set(inputs, InstantLogic::takes_edge, takes_edge);
    }
    if (state_) state_->take(with_old, with_new);
}

void Sampler::forget() {
    ++found_.gaps;
    found_.is_like_a_test = false;
    flush();
    std::vector<Ternary> inputs;
    for (const std::uint64_t word : logic_.inputs.words()) inputs.push_back({0, word});
    logic_.set(inputs, InstantLogic::clock_level, !logic_.active_level);
    logic_.set(inputs, InstantLogic::takes_edge, true);
    if (state_) {
        gap_steps_ = std::max(gap_steps_, state_->repeat_while_losing(inputs));
    } else if (last_.values.empty()) {
        gap_steps_ = KnownState(logic_).repeat_while_losing(inputs);
    } else {
        found_.lacks_gap_steps = true;
    }
    logic_.set(inputs, InstantLogic::inverts_state, std::nullopt);
    add_instant(inputs, inputs, true);
}

std::uint64_t Sampler::resets_in(Values values) const {
    std::uint64_t mask = 0;
    for (const Reset& reset : interface_.resets) {
        const bool is_held = reset.asynchronous && !values.empty() && bit_of(values, reset.offset) == reset.active_high;
        mask = (mask * 2) + (is_held ? 1 : 0);
    }
    return mask;
}

void Sampler::take_step(std::uint64_t time, Values after) {
    const std::uint64_t held = resets_in(last_.values);
    const std::uint64_t pulsed = resets_in(pulse_);
    // A reset that was held at the last edge has had its step.
    if ((pulsed & ~std::exchange(held_at_edge_, held)) != 0 && (pulsed & ~held) != 0) {
        found_.is_like_a_test = false;
        do add_step({Stretch::Kind::reset}, pulse_);
        while (can_open_ && logic_.holds_reset(pulse_));
    }
    pulse_.clear();
    pending_.clear();
    const std::size_t instant = stretch_->before.size() / logic_.input_words;
    add_instant(last_.values, after, true);
    add_step({Stretch::Kind::recorded, time, instant},
             options_.sees_new ? Values(stretch_->after).last(logic_.input_words) : last_.values);
    if (logic_.loads.empty()) return;
    follows_edge_ = !differ(last_.values, after, logic_.loading & logic_.inputs);
    found_.is_like_a_test = found_.is_like_a_test && (follows_edge_ || !logic_.loads_state);
}

void Sampler::add_step(Stretch::Step step, Values inputs) {
    const bool holds = can_open_ && logic_.holds_reset(inputs);
    const bool is_skipped = can_open_ && !holds && interface_.has_stated_resets();
    if (gap_steps_ != 0 && !is_skipped) bridge_gap();
    stretch_->steps.push_back(step);
    append(stretch_->values, inputs_of(inputs));
    append(stretch_->values, Values(last_.values).subspan(logic_.input_words));
    if (is_skipped) {
        stretch_->skipped = stretch_->steps.size();
        gap_steps_ = std::max(gap_steps_, std::exchange(gap_bridged_, 0));
    }
    held_steps_ = holds ? held_steps_ + 1 : 0;
    can_open_ = is_skipped || (holds && held_steps_ < interface_.opening_steps());
}

/// Any inputs may have come while nothing was dumped, so the test has unknown ones there.
void Sampler::bridge_gap() {
    const auto add = [&](const Bits& ones, const Bits& unknown) {
        stretch_->steps.push_back({Stretch::Kind::gap});
        for (std::size_t i = 0; i < logic_.input_words; ++i)
            stretch_->values.push_back({ones.words()[i], unknown.words()[i]});
        stretch_->values.resize(stretch_->steps.size() * logic_.sought.words);
    };
    const Bits none(logic_.inputs.width());
    const Bits asserted = interface_.with_reset(none, true);
    const Bits others = logic_.inputs & ~(asserted ^ interface_.with_reset(none, false));
    while (can_open_ && interface_.has_stated_resets() &&
           stretch_->steps.size() - stretch_->skipped < interface_.opening_steps())
        add(asserted, others);
    gap_bridged_ = std::max(gap_bridged_, gap_steps_);
    for (; gap_steps_ > 0; --gap_steps_) add(none, logic_.inputs);
}

}  // namespace hilt::measure
