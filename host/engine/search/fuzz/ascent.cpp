#include "host/engine/search/fuzz/ascent.hpp"

#include <algorithm>

namespace hilt::fuzz {

Ascent::Ascent(const Slope& slope, const WideSimulator& simulator)
    : slope_(&slope), simulator_(&simulator), record_(slope.lits.size()) {
    for (const Lit lit : slope.lits) places_.push_back(simulator.place(lit));
}

Ascent::Comparison Ascent::compare(std::size_t word, Lanes among) const {
    Comparison result{.level = among};
    for (std::size_t i = 0; i < places_.size() && result.level != 0; ++i) {
        const Lanes differing = (simulator_->lanes(places_[i], word) ^ record_[i]) & result.level;
        result.higher |= differing & ~record_[i];
        result.level &= ~differing;
    }
    return result;
}

Lanes Ascent::raise(std::size_t word, Lanes among) {
    for (std::size_t i = 0; i < places_.size(); ++i) {
        const Lanes lanes = simulator_->lanes(places_[i], word) & among;
        record_[i] = lanes == 0 ? 0 : ~Lanes{0};
        if (lanes != 0) among = lanes;
    }
    return among;
}

Lit Ascent::missing() const {
    const auto first = static_cast<std::size_t>(std::ranges::find(record_, 0) - record_.begin());
    return first < slope_->parts ? slope_->lits[first] : unset;
}

bool Ascent::is_at_top() const {
    return std::ranges::count(record_, 0) == 0;
}

}  // namespace hilt::fuzz
