#include "host/run/pipeline/routine.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace hilt {

Routine::Routine(const Forecaster& forecaster)
    : forecaster_(forecaster), words_(forecaster.layout().words), tables_(words_ * 64) {
    constexpr std::size_t most_place_bits = 8;
    for (const Forecaster::Field& field : forecaster.fields()) {
        if (forecaster.layout().offsets[field.point] != field.offset) continue;
        const std::size_t places = std::size_t{1} << std::min(field.conditions, most_place_bits);
        tables_[field.offset] = {entries_.size(), ~std::uint64_t{0} >> (62 - field.conditions), places - 1};
        entries_.resize(entries_.size() + places);
    }
}

void Routine::forget() {
    ++era_;
    last_ = {};
}

bool Routine::repeats(const Step& step) const {
    const auto same = [&](const std::uint64_t* words) { return std::equal(words, words + words_, words - words_); };
    return same(step.record) && same(forecaster_.record(step.at)) && same(forecaster_.unknown_record(step.at)) &&
           std::ranges::equal(step.loose, last_.loose, {}, &Played::Loose::evaluation, &Played::Loose::evaluation);
}

bool Routine::is_old(const Step& step) {
    const bool follows = last_.record != nullptr && step.at != 0;
    const std::uint64_t* const predicted = forecaster_.record(step.at);
    const std::uint64_t* const unknown = forecaster_.unknown_record(step.at);
    std::uint64_t differs = step.loose.size();
    for (std::size_t i = 0; i < words_; ++i) differs |= (step.record[i] ^ predicted[i]) | unknown[i];

    bool is_old = differs == 0 || (follows && repeats(step));
    for (std::size_t i = 0; differs == 0 && i < words_; ++i) {
        const std::uint64_t word = predicted[i];
        if (follows && last_agreed_ && word == last_.record[i]) continue;
        for (std::uint64_t left = word & forecaster_.enable_bits()[i]; left != 0; left &= left - 1) {
            const auto shift = static_cast<std::size_t>(std::countr_zero(left));
            const Table& table = tables_[(i * 64) + shift];
            const std::uint64_t value = (word >> shift) & table.value_mask;
            Entry& entry =
                entries_[table.first + (((value >> 2U) ^ (value >> 10U) ^ (value >> 18U)) & table.place_mask)];
            if (entry.value == value && entry.era == era_) continue;
            entry = {value, era_};
            is_old = false;
        }
    }
    last_ = step;
    last_agreed_ = differs == 0;
    return is_old;
}

std::span<const Evaluation> Routine::unpack(const Step& step) {
    unpacked_.clear();
    for (std::size_t i = 0; i < words_; ++i) {
        for (std::uint64_t left = step.record[i] & forecaster_.enable_bits()[i]; left != 0; left &= left - 1) {
            const std::size_t offset = (i * 64) + static_cast<std::size_t>(std::countr_zero(left));
            const Forecaster::Field& field = forecaster_.fields()[forecaster_.field_at(offset)];
            const std::uint64_t value = field.in(step.record);
            unpacked_.push_back({field.point, Bits(field.conditions, value >> 2U), (value & 2U) != 0});
        }
    }
    for (const Played::Loose& loose : step.loose) unpacked_.push_back(loose.evaluation);
    normalise(unpacked_);
    return unpacked_;
}

}  // namespace hilt
