#include "host/run/sieve.hpp"

#include <bit>

namespace hilt {

Sieve::Sieve(const Interface& interface, Examiner& examiner, Report& report)
    : interface_(interface),
      examiner_(examiner),
      report_(report),
      all_(Bits::ones(interface.output_width())),
      value_(all_.words().size()),
      care_(value_.size()) {}

void Sieve::take(const PlayedBlock& played) {
    for (const Block::Piece& piece : played.block.pieces) {
        const Test& test = played.block.test(piece.test);
        if (piece.first_step == 0) begin(test);
        Test& kept = report_.tests.back();
        if (report_.oracle == OracleKind::vectors && piece.first_row == 0 && piece.first_repeat == 0)
            kept.rows.insert(kept.rows.end(), test.rows.begin(), test.rows.end());
        const Row* next = test.rows.data() + piece.first_row;
        std::uint64_t repeated = piece.first_repeat;
        for (std::size_t i = 0; i < piece.steps; ++i, ++repeated) {
            for (; repeated == next->repeat; repeated = 0) ++next;
            const Row& row = *next;
            const bool has_changed = judge(played, piece.begin + i, piece.first_step + i, row.expected);
            if (report_.oracle == OracleKind::vectors) continue;
            if (has_changed || repeated == 0) {
                const Masked expected{Bits::from_words(all_.width(), value_), Bits::from_words(all_.width(), care_)};
                kept.append({row.inputs, expected, 1, row.requirement});
            } else {
                ++kept.rows.back().repeat;
            }
        }
        if (piece.ends_test) end();
    }
}

void Sieve::begin(const Test& test) {
    state_ = {.unchecked_steps = opens_with_reset(test, interface_) ? interface_.opening_steps() : 0};
    report_.results.emplace_back();
    report_.tests.emplace_back(Test{test.name}).rows.reserve(test.rows.size());
}

bool Sieve::judge(const PlayedBlock& played, std::size_t at, std::uint64_t step, const Masked& given) {
    const bool is_checked = step >= state_.unchecked_steps;
    std::uint64_t changed = 0;
    for (std::size_t word = 0, i = at * value_.size(); word < value_.size(); ++word, ++i) {
        const std::uint64_t unknown = played.forecast.unknown_outputs(0)[i];
        std::uint64_t care = is_checked ? all_.words()[word] & ~unknown : 0;
        std::uint64_t value = played.actual[i] & care;
        if (report_.oracle != OracleKind::recorded) {
            care = given.care.words()[word];
            value = given.value.words()[word] & care;
            state_.wrong |= (value ^ played.actual[i]) & care & ~unknown;
            if ((care & unknown) != 0) lose(state_.of_vectors, step, word, care & unknown);
            if (report_.oracle == OracleKind::model && is_checked) {
                const std::uint64_t modelled = played.modelled.care[i];
                state_.wrong |= (played.modelled.value[i] ^ played.actual[i]) & modelled & ~unknown;
                if ((modelled & unknown) != 0) lose(state_.of_model, step, word, modelled & unknown);
                value |= played.modelled.value[i] & modelled & ~unknown & ~care;
                care |= modelled & ~unknown;
            }
            state_.checked.add(care & ~unknown);
        }
        changed |= (std::exchange(value_[word], value) ^ value) | (std::exchange(care_[word], care) ^ care);
    }
    return changed != 0;
}

void Sieve::lose(Examiner::Uncompared& tally, std::uint64_t step, std::size_t word, std::uint64_t bits) const {
    if (tally.bits == 0)
        tally = {0, report_.tests.size() - 1, step, (word * 64) + static_cast<std::size_t>(std::countr_zero(bits))};
    tally.bits += static_cast<std::uint64_t>(std::popcount(bits));
}

void Sieve::end() {
    if (state_.wrong != 0) {
        failed_.push_back(report_.tests.size() - 1);
        return;
    }
    report_.checked_bits += report_.results.back().checked_bits = state_.checked.total();
    examiner_.add_uncompared(state_.of_vectors, state_.of_model);
}

}  // namespace hilt
