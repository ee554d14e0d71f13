#include "host/engine/simulate/kernel.hpp"

// These sets of instructions add nothing that is used here to the next narrower one.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engine/simulate/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hilt::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr std::size_t wide_words = Wide::lanes / 64;
constexpr hn::CappedTag<std::uint64_t, wide_words> tag;

HWY_INLINE void choose(const StepProgram::Mux& mux, std::uint64_t* slots) {
    const std::uint64_t if_true = slots[mux.if_true] ^ static_cast<std::uint64_t>(mux.flip_true);
    const std::uint64_t if_false = slots[mux.if_false] ^ static_cast<std::uint64_t>(mux.flip_false);
    slots[mux.result] = if_false ^ (slots[mux.select] & (if_true ^ if_false));
}

HWY_INLINE void choose_wide(const StepProgram::Mux mux, std::uint64_t* slots) {
    const hn::Repartition<std::int32_t, decltype(tag)> halves;
    const auto flip_true = hn::BitCast(tag, hn::Set(halves, mux.flip_true));
    const auto flip_false = hn::BitCast(tag, hn::Set(halves, mux.flip_false));
    for (std::uint64_t* words = slots; words != slots + wide_words; words += hn::Lanes(tag)) {
        hn::Store(hn::BitwiseIfThenElse(hn::Load(tag, words + mux.select),
                                        hn::Xor(hn::Load(tag, words + mux.if_true), flip_true),
                                        hn::Xor(hn::Load(tag, words + mux.if_false), flip_false)),
                  tag, words + mux.result);
    }
}

HWY_INLINE bool is_zero_wide(const std::uint64_t* words, std::uint64_t flip = 0) {
    auto any = hn::Zero(tag);
    for (std::size_t word = 0; word < wide_words; word += hn::Lanes(tag))
        any = hn::Or(any, hn::Xor(hn::Load(tag, words + word), hn::Set(tag, flip)));
    return hn::AllBits0(tag, any);
}

std::size_t first_true_place(std::span<const Lit> places, const Wide* slots) {
    std::size_t i = 0;
    while (i < places.size() &&
           is_zero_wide(slots[places[i].node()].words.data(), std::uint64_t{0} - (places[i].code() & 1U)))
        ++i;
    return i;
}

template <bool is_wide>
std::size_t execute_runs(std::span<const StepProgram::Run> runs, std::uint64_t* slots) {
    std::size_t muxes = 0;
    for (auto run = runs.begin(); run != runs.end(); ++run) {
        for (const StepProgram::Mux& mux : run->muxes) is_wide ? choose_wide(mux, slots) : choose(mux, slots);
        muxes += run->muxes.size();
        if (is_wide ? is_zero_wide(slots + run->guard) : slots[run->guard] == 0) run += run->skips;
    }
    return muxes;
}

/// Swaps the two off-diagonal quarters of each square of `2 * half` bits, in two rows that are `half` apart.
template <int half>
HWY_INLINE void swap_quarters(hn::Vec<decltype(tag)>& low, hn::Vec<decltype(tag)>& high) {
    constexpr std::uint64_t mask = ~std::uint64_t{0} / ((std::uint64_t{1} << half) + 1);
    const auto lower = hn::BitwiseIfThenElse(hn::Set(tag, mask), low, hn::ShiftLeft<half>(high));
    high = hn::BitwiseIfThenElse(hn::Set(tag, mask), hn::ShiftRight<half>(low), high);
    low = lower;
}

/// Two of the six rounds of a transposition, on four rows at a time.
template <int half>
HWY_INLINE void swap_twice(std::array<Wide, 64>& rows, std::size_t word) {
    constexpr std::size_t apart = half;
    for (std::size_t row = 0; row < rows.size(); row = ((row | (3 * apart)) + 1) & ~(3 * apart)) {
        const auto at = [&](std::size_t i) { return &rows[row + (i * apart)].words[word]; };
        auto first = hn::Load(tag, at(0));
        auto second = hn::Load(tag, at(1));
        auto third = hn::Load(tag, at(2));
        auto fourth = hn::Load(tag, at(3));
        swap_quarters<2 * half>(first, third);
        swap_quarters<2 * half>(second, fourth);
        swap_quarters<half>(first, second);
        swap_quarters<half>(third, fourth);
        hn::Store(first, tag, at(0));
        hn::Store(second, tag, at(1));
        hn::Store(third, tag, at(2));
        hn::Store(fourth, tag, at(3));
    }
}

void transpose_rows(std::array<Wide, 64>& rows) {
    for (std::size_t word = 0; word < wide_words; word += hn::Lanes(tag)) {
        swap_twice<16>(rows, word);
        swap_twice<4>(rows, word);
        swap_twice<1>(rows, word);
    }
}

}  // namespace
}  // namespace hilt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hilt {

void execute(std::span<const StepProgram::Run> runs, std::uint64_t* slots) {
    HWY_STATIC_DISPATCH(execute_runs<false>)(runs, slots);
}

std::size_t execute(std::span<const StepProgram::Run> runs, Wide* slots) {
    HWY_EXPORT_T(table, execute_runs<true>);
    return HWY_DYNAMIC_DISPATCH_T(table)(runs, slots->words.data());
}

std::size_t first_true(std::span<const Lit> places, const Wide* slots) {
    HWY_EXPORT_T(table, first_true_place);
    return HWY_DYNAMIC_DISPATCH_T(table)(places, slots);
}

void transpose(std::array<Wide, 64>& rows) {
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(transpose_rows)(rows);
}

}  // namespace hilt
#endif
