#include "host/run/pipeline/sieve.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "host/evidence/report/gaps.hpp"

namespace hilt {

Sieve::Sieve(const Interface& interface, Examiner& examiner, Report& report)
    : interface_(interface),
      examiner_(examiner),
      report_(report),
      all_(Bits::ones(interface.output_width())),
      value_(all_.words().size()),
      care_(value_.size()),
      checked_(value_.size()),
      checked_in_test_(value_.size()) {}

void Sieve::take(const PlayedBlock& played) {
    for (const Block::Piece& piece : played.block.pieces) {
        const Test test = played.block.rows->test(piece.test);
        const std::size_t first_row = piece.first_row - played.block.rows->part_of(piece.test).begin;
        if (piece.first_step == 0) begin(test);
        Test& kept = report_.tests.back();
        if (report_.oracle == OracleKind::vectors && first_row == 0 && piece.first_repeat == 0)
            kept.rows.insert(kept.rows.end(), test.rows.begin(), test.rows.end());
        const Row* next = test.rows.data() + first_row;
        std::uint64_t repeated = piece.first_repeat;
        for (std::size_t i = 0; i < piece.steps; ++i, ++repeated) {
            for (; repeated == next->repeat; repeated = 0) ++next;
            const Row& row = *next;
            const bool has_changed = report_.oracle == OracleKind::recorded
                                         ? record(played, piece.begin + i, piece.first_step + i)
                                         : judge(played, piece.begin + i, piece.first_step + i, row);
            if (report_.oracle == OracleKind::vectors) continue;
            if (has_changed || repeated == 0) {
                const Masked expected{Bits::from_words(all_.width(), value_), Bits::from_words(all_.width(), care_)};
                kept.append({row.inputs, expected, 1, row.requirement, origin_, row.unknown});
            } else {
                ++kept.rows.back().repeat;
            }
        }
        if (piece.ends_test) end();
    }
    add_checked_outputs(report_, Bits::from_words(all_.width(), checked_));
}

void Sieve::begin(const Test& test) {
    state_ = {.unchecked_steps = opens_with_reset(test, interface_) ? interface_.opening_steps() : 0};
    std::ranges::fill(checked_in_test_, 0);
    report_.results.emplace_back();
    report_.tests.emplace_back(Test{test.name}).rows.reserve(test.rows.size());
}

bool Sieve::record(const PlayedBlock& played, std::size_t at, std::uint64_t step) {
    std::uint64_t changed = 0;
    for (std::size_t word = 0, i = at * value_.size(); word < value_.size(); ++word, ++i) {
        const std::uint64_t known = all_.words()[word] & ~played.forecast.unknown_outputs(0)[i];
        const std::uint64_t care = step >= state_.unchecked_steps ? known : 0;
        const std::uint64_t value = played.actual[i] & care;
        changed |= (std::exchange(value_[word], value) ^ value) | (std::exchange(care_[word], care) ^ care);
    }
    return changed != 0;
}

bool Sieve::judge(const PlayedBlock& played, std::size_t at, std::uint64_t step, const Row& row) {
    const bool is_open = step >= state_.unchecked_steps;
    const bool has_model = report_.oracle == OracleKind::model && is_open;
    const bool is_recorded = row.origin == Origin::recorded;
    const std::size_t first = at * value_.size();
    // As in the examiner, a model's values take the place of recorded ones.
    const bool is_replaced = has_model && is_recorded &&
                             std::ranges::any_of(std::span(played.modelled.care).subspan(first, value_.size()),
                                                 [](std::uint64_t care) { return care != 0; });
    if (report_.oracle == OracleKind::model) state_.doubtful |= row.unknown.width();
    std::uint64_t changed = 0;
    std::uint64_t given = 0;
    std::uint64_t added = 0;
    for (std::size_t word = 0, i = first; word < value_.size(); ++word, ++i) {
        const std::uint64_t unknown = played.forecast.unknown_outputs(0)[i];
        std::uint64_t care = row.expected.care.words()[word];
        std::uint64_t value = row.expected.value.words()[word] & care;
        state_.wrong |= (value ^ played.actual[i]) & care & ~unknown;
        if ((care & unknown) != 0 && (is_recorded || !is_open)) lose(step, word, care & unknown);
        if (is_replaced) care = value = 0;
        given |= care;
        if (has_model) {
            const std::uint64_t modelled = played.modelled.care[i];
            state_.wrong |= (played.modelled.value[i] ^ played.actual[i]) & modelled & ~unknown;
            value |= played.modelled.value[i] & modelled & ~care;
            added |= modelled & ~care;
            care |= modelled;
        }
        if (!is_recorded || is_replaced) {
            if (is_open) state_.doubtful |= care & unknown;
            state_.checked.add(care & ~unknown);
            checked_in_test_[word] |= care & ~unknown;
        }
        changed |= (std::exchange(value_[word], value) ^ value) | (std::exchange(care_[word], care) ^ care);
    }
    const Origin origin = added != 0 || (given == 0 && !is_recorded) ? Origin::model : row.origin;
    return std::exchange(origin_, origin) != origin || changed != 0;
}

void Sieve::lose(std::uint64_t step, std::size_t word, std::uint64_t bits) {
    Examiner::Uncompared& tally = state_.uncompared;
    if (tally.bits == 0)
        tally = {0, report_.tests.size() - 1, step, (word * 64) + static_cast<std::size_t>(std::countr_zero(bits))};
    tally.bits += static_cast<std::uint64_t>(std::popcount(bits));
}

void Sieve::end() {
    if (state_.wrong != 0) failed_.push_back(report_.tests.size() - 1);
    if ((state_.wrong | state_.doubtful) != 0) {
        left_.push_back(report_.tests.size() - 1);
        return;
    }
    report_.checked_bits += report_.results.back().checked_bits = state_.checked.total();
    for (std::size_t word = 0; word < checked_.size(); ++word) checked_[word] |= checked_in_test_[word];
    examiner_.add_uncompared(state_.uncompared);
}

}  // namespace hilt
