#pragma once

// The loops in which simulation spends its time. Highway compiles them for several kinds of processor, and chooses the
// one with the widest vectors when the program runs.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "host/engine/simulate/step_program.hpp"

namespace hilt {

/// One bit for each of 512 lanes.
struct alignas(64) Wide {
    static constexpr std::size_t lanes = 512;

    std::array<std::uint64_t, lanes / 64> words{};

    [[nodiscard]] bool operator[](std::size_t lane) const { return ((words[lane / 64] >> (lane % 64)) & 1U) != 0; }
    friend bool operator==(const Wide&, const Wide&) = default;
    void set(std::size_t lane, bool value) {
        words[lane / 64] ^= std::uint64_t{(*this)[lane] != value ? 1U : 0U} << (lane % 64);
    }
};

/// The program must have been made for slots of this width.
void execute(std::span<const StepProgram::Run> runs, std::uint64_t* slots);
/// Returns how many multiplexers were not skipped.
std::size_t execute(std::span<const StepProgram::Run> runs, Wide* slots);

/// The index of the first of `places` that is true in any lane, or their number. See StepProgram::place().
std::size_t first_true(std::span<const Lit> places, const Wide* slots);

/// Turns 64 signals into the 64-bit word of each lane, which is `rows[lane % 64].words[lane / 64]`, and back.
void transpose(std::array<Wide, 64>& rows);

}  // namespace hilt
