#include "hil/core/clocking.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace hilt {

Clocking::Clocking(std::optional<Clock> clock) : clock_(std::move(clock)) {
    using enum StepPhase::Kind;
    const bool active = !clock_ || clock_->rising;
    phases_ = {{apply, !active}, {sample, !active}, {edge, active}, {release, !active}};
}

Clocking::Clocking(const Interface& interface)
    : Clocking(interface.clocks.empty() ? std::nullopt : std::optional(interface.clocks.front())) {}

bool Clocking::level(StepPhase::Kind kind) const {
    return std::ranges::find(phases_, kind, &StepPhase::kind)->level;
}

std::vector<TemplateData> Clocking::phase_data() const {
    constexpr std::array names{"apply", "sample", "edge", "release"};
    std::vector<TemplateData> data;
    data.reserve(phases_.size());
    for (const auto [kind, level] : phases_)
        data.push_back({{"kind", names.at(static_cast<std::size_t>(kind))}, {"level", level ? 1 : 0}});
    return data;
}

}  // namespace hilt
