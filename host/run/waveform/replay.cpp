#include "host/run/waveform/replay.hpp"

#include <algorithm>
#include <utility>

namespace hilt::measure {

Replay::Replay(const InstantLogic& logic)
    : logic_(logic),
      interface_(logic.interface),
      course_(logic),
      can_open_(!interface_.resets.empty()),
      opening_(interface_),
      was_asserted_(interface_.resets.size()),
      since_reset_(interface_),
      is_after_reset_(interface_.resets.empty()) {}

void Replay::add(Stretch::Step step, ClockSet ticks, ClockPhase phase, Values inputs, Values recorded) {
    const bool holds = can_open_ && logic_.holds_reset(inputs);
    const bool is_stated = can_open_ && interface_.has_stated_resets();
    // Only with a plain clock does the user know how long an opening is, and then only an edge can begin one.
    if (is_stated && !holds && !held_.empty() && !(has_ticked_ && interface_.has_plain_clock())) {
        fill_opening(Stretch::Kind::added, held_);
        catch_up(phase, Stretch::Kind::added, held_);
        can_open_ = false;
    }
    if (!is_after_reset_) follow_resets(inputs);
    step.is_in_opening = holds;
    step.is_after_reset = is_after_reset_;
    if (can_open_ && is_stated && !holds) {
        push(step, 0, inputs, recorded);
        skip();
        return;
    }
    if (gap_steps_ != 0) bridge_gap();
    if (course_.phase() != phase) {
        if (holds) catch_up(phase, Stretch::Kind::added, inputs);
        catch_up(phase, Stretch::Kind::gap, logic_.unknown_inputs());
    }
    push(step, ticks, inputs, recorded);
    if (!is_after_reset_ && std::ranges::count(was_asserted_, false) == 0) count_in(since_reset_);
    if (!can_open_) return;
    held_.assign(inputs.begin(), inputs.end());
    has_ticked_ = has_ticked_ || ticks != 0 || interface_.clocks.empty();
    count_in(opening_);
    can_open_ = holds && !opening_.is_over();
}

void Replay::push(Stretch::Step step, ClockSet ticks, Values inputs, Values recorded) {
    std::vector<Ternary>& values = stretch_->values;
    stretch_->steps.push_back(step);
    for (std::size_t i = 0; const std::uint64_t mask : logic_.inputs.words()) {
        values.push_back({inputs[i].ones & mask, inputs[i].unknown & mask});
        ++i;
    }
    course_.take(ticks, std::span(values).last(logic_.input_words));
    if (!recorded.empty()) append(values, recorded.subspan(logic_.input_words));
    values.resize(stretch_->steps.size() * logic_.sought.words);
    is_faithful_ = is_faithful_ && step.has_happened();
}

void Replay::fill_opening(Stretch::Kind kind, Values inputs) {
    for (OpeningCount count = opening_; !count.is_over(); count_in(count)) push({kind}, course_.due(), inputs);
}

void Replay::catch_up(ClockPhase phase, Stretch::Kind kind, Values inputs) {
    while (course_.phase() != phase) push({kind}, course_.towards(phase), inputs);
}

void Replay::bridge_gap() {
    if (can_open_ && interface_.has_stated_resets()) {
        std::vector<Ternary> inputs = logic_.unknown_inputs();
        for (const Reset& reset : interface_.resets) {
            const std::uint64_t bit = std::uint64_t{1} << (reset.offset % 64);
            inputs[reset.offset / 64].unknown &= ~bit;
            inputs[reset.offset / 64].ones |= reset.active_high ? bit : 0;
        }
        fill_opening(Stretch::Kind::gap, inputs);
    }
    gap_bridged_ = std::max(gap_bridged_, gap_steps_);
    for (; gap_steps_ > 0; --gap_steps_) push({Stretch::Kind::gap}, course_.due(), logic_.unknown_inputs());
}

void Replay::skip() {
    stretch_->skipped = stretch_->steps.size();
    is_faithful_ = is_faithful_ && stretch_->skipped == 0;
    gap_steps_ = std::max(gap_steps_, std::exchange(gap_bridged_, 0));
    course_ = Course(logic_);
    held_.clear();
    opening_ = OpeningCount(interface_);
    has_ticked_ = false;
}

void Replay::end() {
    if (can_open_ && interface_.has_stated_resets()) skip();
}

// The resets may come at different times. They have done their work once all have ended, or have lasted an opening.
void Replay::follow_resets(Values inputs) {
    bool is_held = false;
    for (std::size_t i = 0; const Reset& reset : interface_.resets) {
        const bool is_asserted = bit_of(inputs, reset.offset) == reset.active_high;
        is_held = is_held || is_asserted;
        if (is_asserted) was_asserted_[i] = true;
        ++i;
    }
    is_after_reset_ = std::ranges::count(was_asserted_, false) == 0 && (!is_held || since_reset_.is_over());
}

void Replay::count_in(OpeningCount& count) const {
    std::vector<std::uint64_t> inputs;
    for (const Ternary word : Values(stretch_->values).last(logic_.sought.words).first(logic_.input_words))
        inputs.push_back(word.ones);
    count.take(inputs);
}

}  // namespace hilt::measure
