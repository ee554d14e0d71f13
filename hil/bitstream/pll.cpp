#include "hil/bitstream/pll.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace hilt {
namespace {

struct Range {
    double least = 0;
    double most = 0;

    [[nodiscard]] bool holds(double value) const { return value >= least && value <= most; }
};

struct PllLimits {
    unsigned most_reference = 0;
    Range feedback;
    Range output;
    Range detector_hz;
    Range vco_hz;
};

PllLimits limits_of(Family family) {
    switch (family) {
        case Family::ecp5:
            return {128, {1, 128}, {1, 128}, {10e6, 400e6}, {400e6, 800e6}};
        case Family::xilinx7:
            return {56, {2, 64}, {1, 128}, {19e6, 450e6}, {800e6, 1600e6}};
        case Family::ice40:
            break;
    }
    return {16, {1, 128}, {2, 64}, {10e6, 133e6}, {533e6, 1066e6}};
}

}  // namespace

std::optional<PllSettings> find_pll_settings(Family family, double clock_hz, double link_hz) {
    const PllLimits limits = limits_of(family);
    // The smallest reference divider comes first, since a fast phase detector gives the least jitter.
    for (unsigned reference = 1; reference <= limits.most_reference; ++reference) {
        const double detector_hz = clock_hz / reference;
        if (!limits.detector_hz.holds(detector_hz)) continue;
        for (auto output = static_cast<unsigned>(limits.output.least); limits.output.holds(output); ++output) {
            if (family == Family::ice40 && !std::has_single_bit(output)) continue;
            const double vco_hz = link_hz * output;
            const double feedback = std::round(vco_hz / detector_hz);
            if (limits.vco_hz.holds(vco_hz) && limits.feedback.holds(feedback) &&
                std::abs(feedback * detector_hz / vco_hz - 1) < 1e-6) {
                return PllSettings{reference, static_cast<unsigned>(feedback), output};
            }
        }
    }
    return std::nullopt;
}

unsigned ice40_filter_range(double detector_hz) {
    constexpr std::array steps{17e6, 26e6, 44e6, 66e6, 101e6};
    return 1 + static_cast<unsigned>(std::ranges::count_if(steps, [&](double step) { return detector_hz >= step; }));
}

}  // namespace hilt
