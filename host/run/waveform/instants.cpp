#include "host/run/waveform/instants.hpp"

#include <algorithm>
#include <utility>

namespace hilt::measure {

Instants::Instants(const Recording& recording, const InstantLogic& logic)
    : logic_(logic), in_opening_(!logic.interface.clocks.empty()), first_(recording) {
    if (recording.dependence == nullptr) return;
    for (const fs::path& file : recording.fills)
        others_.emplace_back(Recording{file, recording.name, recording.sought});
    const Doubts& doubts = doubts_.emplace(*recording.dependence, recording.reads);
    for (const Port& port : logic.interface.inputs)
        inputs_.push_back({port.offset, port.width, doubts.nodes_of(port.name)});
    for (const Port& port : logic.interface.outputs)
        outputs_.push_back({port.offset, port.width, doubts.nodes_of(port.name)});
    for (std::size_t pin = logic.first_pin; const Clock& clock : logic.interface.clocks)
        inputs_.push_back({pin++, 1, doubts.nodes_of(clock.name)});
}

const Instant* Instants::next() {
    if (!doubts_) return first_.next();
    const Time time = merged_.until;
    if (now_ == nullptr || now_->until <= time) now_ = first_.next();
    if (now_ == nullptr) {
        doubts_->advance(time.whole, UINT64_MAX, false);
        return nullptr;
    }
    merged_ = *now_;
    merged_.time = time;
    differing_.assign(merged_.values.size(), {});
    for (Other& other : others_) {
        if (other.now != nullptr && other.now->until <= time) other.now = other.reader.next();
        if (other.now != nullptr) merged_.until = std::min(merged_.until, other.now->until);
        for (std::size_t i = 0; i < differing_.size(); ++i) {
            // A run that broke off shows nothing of what would have followed.
            const std::uint64_t driven = i < logic_.input_words ? logic_.driven.words()[i] : 0;
            differing_[i].ones =
                other.now == nullptr ? driven : differing_[i].ones | (other.now->values[i].ones ^ now_->values[i].ones);
        }
    }
    for (std::size_t i = 0; i < logic_.input_words; ++i) drop(i, differing_[i].ones);
    doubts_->advance(time.whole, merged_.until.whole, in_opening_);
    drop_doubtful();
    if (in_opening_) follow_opening();
    return &merged_;
}

void Instants::follow_opening() {
    const ClockSet active = logic_.clocks_in(now_->values).ones;
    ticked_ |= std::exchange(idle_, ~active) & active;
    const bool waits_for_clock =
        ticked_ != logic_.clocking.all() && !logic_.interface.resets.empty() && logic_.holds_reset(now_->values);
    in_opening_ = ticked_ == 0 || waits_for_clock;
}

bool Instants::drop(std::size_t word, std::uint64_t bits) {
    Ternary& values = merged_.values[word];
    const Ternary before = std::exchange(values, {values.ones & ~bits, values.unknown | bits});
    return before != values;
}

bool Instants::drop_doubtful() {
    bool has_lost = false;
    for (const Watched& input : inputs_) {
        if (std::ranges::none_of(input.nodes, [&](Doubts::Node node) { return doubts_ && doubts_->has(node); }))
            continue;
        for (std::size_t bit = input.offset; bit < input.offset + input.width; ++bit)
            has_lost = drop(bit / 64, std::uint64_t{1} << (bit % 64)) || has_lost;
    }
    return has_lost;
}

bool Instants::take_design(const Bits& known_outputs, bool knows_state) {
    const Bits shown = known_outputs | slice_of(differing_, logic_.input_words * 64, known_outputs.width()).value;
    std::vector<Doubts::Node> hidden;
    if (!knows_state) hidden.push_back(bench::Dependence::inside);
    for (const Watched& output : outputs_) {
        if (!shown.slice(output.offset, output.width).all())
            hidden.insert(hidden.end(), output.nodes.begin(), output.nodes.end());
    }
    if (doubts_) doubts_->hide(std::move(hidden));
    return drop_doubtful();
}

}  // namespace hilt::measure
