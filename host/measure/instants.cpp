#include "host/measure/instants.hpp"

#include <algorithm>

namespace hilt::measure {

Instants::Instants(const Recording& recording, const Interface& interface) : first_(recording) {
    for (const fs::path& file : recording.fills)
        others_.emplace_back(Recording{file, recording.name, recording.sought, [](std::uint64_t) {}});
    const std::vector<Signal>& signals = recording.sought.signals;
    driven_ = Bits(signals.empty() ? 0 : signals.back().offset + signals.back().width);
    driven_.assign(0, Bits::ones(interface.input_width()));
    driven_.assign(interface.input_width() + interface.output_width(), Bits::ones(interface.clocks.size()));
}

const Instant* Instants::next() {
    if (others_.empty()) return first_.next();
    const std::uint64_t time = merged_.until;
    if (now_ == nullptr || now_->until <= time) now_ = first_.next();
    if (now_ == nullptr) return nullptr;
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
    return &merged_;
}

}  // namespace hilt::measure
