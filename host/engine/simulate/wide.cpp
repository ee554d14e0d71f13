#include "host/engine/simulate/wide.hpp"

#if defined(__x86_64__) && !defined(__clang__)
#define HILT_FOR_EACH_PROCESSOR [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define HILT_FOR_EACH_PROCESSOR
#endif

namespace hilt {
namespace {

using Words [[gnu::vector_size(sizeof(Wide)), gnu::may_alias]] = std::uint64_t;
using Halves [[gnu::vector_size(sizeof(Wide)), gnu::may_alias]] = std::int32_t;

}  // namespace

HILT_FOR_EACH_PROCESSOR void execute(std::span<const LaneProgram::Mux> muxes, Wide* slots) {
    auto* const values = reinterpret_cast<Halves*>(slots);
    for (const LaneProgram::Mux& mux : muxes) {
        const Halves select = values[mux.select];
        values[mux.result] =
            (select & (values[mux.if_true] ^ mux.flip_true)) | (~select & (values[mux.if_false] ^ mux.flip_false));
    }
}

// Swaps the two off-diagonal quarters of the matrix, then those of each quarter, and so on.
HILT_FOR_EACH_PROCESSOR void transpose(std::array<Wide, 64>& rows) {
    auto* const values = reinterpret_cast<Words*>(rows.data());
    std::uint64_t mask = 0xffff'ffff;
    for (unsigned half = 32; half != 0; half /= 2, mask ^= mask << half) {
        for (unsigned row = 0; row < 64; row = (row + half + 1) & ~half) {
            const Words differs = ((values[row] >> half) ^ values[row + half]) & mask;
            values[row] ^= differs << half;
            values[row + half] ^= differs;
        }
    }
}

}  // namespace hilt
