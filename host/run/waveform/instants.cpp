#include "host/run/waveform/instants.hpp"

#include <algorithm>

namespace hilt::measure {

Instants::Instants(const Recording& recording, const Interface& interface)
    : interface_(interface), in_opening_(!interface.clocks.empty()), first_(recording) {
    for (const fs::path& file : recording.fills)
        others_.emplace_back(Recording{file, recording.name, recording.sought, [](std::uint64_t) {}});
    const std::vector<Signal>& signals = recording.sought.signals;
    driven_ = Bits(signals.empty() ? 0 : signals.back().offset + signals.back().width);
    driven_.assign(0, Bits::ones(interface.input_width()));
    driven_.assign(interface.input_width() + interface.output_width(), Bits::ones(interface.clocks.size()));
    if (recording.dependence == nullptr) return;
    const Doubts& doubts = doubts_.emplace(*recording.dependence, recording.reads);
    for (const Port& port : interface.inputs) inputs_.push_back({port.offset, port.width, doubts.nodes_of(port.name)});
    for (const Port& port : interface.outputs)
        outputs_.push_back({port.offset, port.width, doubts.nodes_of(port.name)});
    for (const Clock& clock : interface.clocks)
        inputs_.push_back({interface.input_width() + interface.output_width(), 1, doubts.nodes_of(clock.name)});
}

const Instant* Instants::next() {
    if (!doubts_) return first_.next();
    const std::uint64_t time = merged_.until;
    if (now_ == nullptr || now_->until <= time) now_ = first_.next();
    if (now_ == nullptr) {
        doubts_->advance(time, UINT64_MAX, false);
        return nullptr;
    }
    merged_ = *now_;
    merged_.time = time;
    Bits differing(driven_.width());
    for (Other& other : others_) {
        if (other.now != nullptr && other.now->until <= time) other.now = other.reader.next();
        // A run that broke off shows nothing of what would have followed.
        differing = other.now == nullptr ? driven_ : differing | (other.now->values.value ^ now_->values.value);
        if (other.now != nullptr) merged_.until = std::min(merged_.until, other.now->until);
    }
    merged_.values.care = merged_.values.care & ~(differing & driven_);
    merged_.values.value = merged_.values.value & merged_.values.care;
    differing_ = std::move(differing);
    follow_reads();
    return &merged_;
}

void Instants::follow_reads() {
    if (!doubts_) return;
    doubts_->advance(merged_.time, merged_.until, in_opening_);
    drop_doubtful();
    if (!in_opening_) return;
    const bool is_active = now_->values.value[inputs_.back().offset] == interface_.clocks.front().rising;
    in_opening_ = !is_active || !was_idle_;
    was_idle_ = !is_active;
}

bool Instants::drop_doubtful() {
    const Bits before = merged_.values.care;
    for (const Watched& input : inputs_) {
        if (std::ranges::any_of(input.nodes, [&](Doubts::Node node) { return doubts_ && doubts_->has(node); }))
            merged_.values.care.assign(input.offset, Bits(input.width));
    }
    merged_.values.value = merged_.values.value & merged_.values.care;
    return merged_.values.care != before;
}

bool Instants::take_design(const Bits& known_outputs, bool knows_state) {
    const Bits shown = known_outputs | differing_.slice(interface_.input_width(), interface_.output_width());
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
