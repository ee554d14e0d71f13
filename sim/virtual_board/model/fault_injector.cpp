#include "sim/virtual_board/model/fault_injector.hpp"

#include <utility>

namespace hilt::emulator {

FaultInjector::FaultInjector(Faults faults, std::uint64_t seed)
    : faults_(std::move(faults)), random_{std::mt19937_64(seed), std::mt19937_64(~seed)} {}

std::optional<std::uint8_t> FaultInjector::pass(Direction direction, std::uint8_t byte) {
    const std::uint64_t crossed = counts_.to_board + counts_.to_host;
    counts_.unplugged = crossed == faults_.unplug;
    counts_.stalled = crossed == faults_.stall;
    if (dead()) return std::nullopt;
    ++(direction == Direction::to_board ? counts_.to_board : counts_.to_host);

    // The standard's distributions differ between libraries, and a seed should not.
    std::mt19937_64& random = random_[static_cast<std::size_t>(direction)];
    const auto strikes = [&](double rate) { return static_cast<double>(random() >> 11) * 0x1p-53 < rate; };
    if (strikes(faults_.drop)) {
        ++counts_.dropped;
        return std::nullopt;
    }
    if (!strikes(faults_.corrupt)) return byte;
    ++counts_.corrupted;
    return static_cast<std::uint8_t>(byte ^ (1 + random() % 255));
}

}  // namespace hilt::emulator
