#include "host/run/judge/judge.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace hilt {
namespace {

bool has_unknown_inputs(const Block& block, const Block::Piece& piece) {
    if (block.unknown.empty()) return false;
    const std::size_t words = words_for(block.rows->input_width);
    return std::ranges::any_of(std::span(block.unknown).subspan(piece.begin * words, piece.steps * words),
                               [](std::uint64_t word) { return word != 0; });
}

}  // namespace

Judge::Judge(const Design& design, const Oracle* model, OracleKind oracle)
    : outputs(Bits::ones(design.interface.output_width())),
      design_(design),
      prototype_(model),
      oracle_(oracle),
      solver_(design),
      checked_outputs_(outputs.words().size()) {}

Oracle& Judge::model() {
    if (!model_) model_ = prototype_->twin();
    return *model_;
}

bool Judge::take(const PlayedBlock& played) {
    expected_.look_at(played, oracle_);
    for (std::size_t index = 0; index < played.block.pieces.size(); ++index) {
        const Block::Piece& piece = played.block.pieces[index];
        const bool had_failed = judged_.has_failed();
        if (held_.empty() && (recall || piece.ends_test) &&
            (played.modelled.care.empty() || !has_unknown_inputs(played.block, piece)) &&
            compare(played, index, true)) {
            if (judged_.has_failed() && !had_failed) judged_.pieces.push_back(played.slice(index));
            if (on_piece) on_piece(played, index);
        } else {
            held_.push_back(played.slice(index));
        }
        if (!piece.ends_test) continue;
        if (!held_.empty()) {
            judge_held();
            expected_.look_at(played, oracle_);
        }
        judged_.test = piece.test;
        judged_.steps = piece.first_step + piece.steps;
        const bool goes_on = on_test(judged_);
        // Most tests of millions leave nothing but this count, and a whole new value would cost as much as judging
        // them.
        judged_.verdict.checked_bits = 0;
        if (!std::exchange(is_plain_, true)) judged_ = {};
        if (!goes_on) return false;
    }
    return true;
}

void Judge::judge_held() {
    is_plain_ = false;
    const Test test = held_test();
    if (!held_.front().modelled.care.empty() && test.has_unknown_inputs()) ask_for_any_inputs(test);
    ask_solver(test);
    const bool had_failed = judged_.has_failed();
    for (const PlayedBlock& piece : held_) {
        expected_.look_at(piece, oracle_);
        compare(piece, 0, false);
        if (on_piece) on_piece(piece, 0);
    }
    if (judged_.has_failed() && !had_failed) judged_.pieces = std::move(held_);
    held_.clear();
    for (Mismatch& mismatch : judged_.verdict.mismatches) {
        if (mismatch.unknown.any()) solver_.explain(mismatch, judged_.sources);
    }
}

bool Judge::compare(const PlayedBlock& played, std::size_t piece, bool may_doubt) {
    const Block::Piece& own = played.block.pieces[piece];
    if (own.begin + own.steps > played.response().steps) judged_.has_finished = false;
    if (played.on_device || !judged_.has_finished) is_plain_ = false;
    if (!judged_.has_finished) return true;

    const std::size_t words = checked_outputs_.size();
    std::uint64_t faults = 0;
    std::uint64_t doubtful = 0;
    const std::uint64_t before = checked_.total();
    const auto compare_stretch = [&](std::size_t begin, std::size_t end, const Rows::Label& label, bool is_open) {
        if (!is_open && played.block.care.empty()) return;
        const Expected& expected = expected_;
        const bool is_recorded = label.origin == Origin::recorded;
        for (std::size_t word = 0; word < words; ++word) {
            // These sums stay in registers, where the outer ones might be one of the columns' words.
            BitCount count = checked_;
            std::uint64_t wrong = 0;
            std::uint64_t open = 0;
            std::uint64_t ever = 0;
            std::uint64_t given = 0;
            for (std::size_t i = (begin * words) + word; i < end * words; i += words) {
                const Expected::Compared bits = expected.at(i, is_recorded, is_open);
                const std::uint64_t judged = bits.own | bits.modelled;
                wrong |= ((expected.value[i] ^ expected.actual[i]) & (bits.own | bits.recorded)) |
                         ((expected.model_value[i] ^ expected.actual[i]) & bits.modelled) |
                         (expected.differing[i] & judged) | bits.lost;
                open |= bits.doubtful;
                given |= expected.care[i];
                ever |= judged;
                count.add(judged);
            }
            checked_ = count;
            faults |= wrong;
            doubtful |= open;
            checked_outputs_[word] |= ever;
            if (!is_recorded) values_seen_ |= given;
        }
    };
    if (oracle_ != OracleKind::recorded) played.for_each_stretch(piece, compare_stretch);
    if (may_doubt && doubtful != 0) return false;
    judged_.verdict.checked_bits += checked_.total() - before;
    if (played.on_device) compare_device(own.begin, own.begin + own.steps, faults);
    if (faults != 0) list_faults(played, piece);
    return true;
}

void Judge::compare_device(std::size_t begin, std::size_t end, std::uint64_t& wrong) {
    const std::size_t words = checked_outputs_.size();
    BitCount compared;
    for (std::size_t i = begin * words; i < end * words; ++i) {
        const std::uint64_t bits = outputs.words()[i % words] & ~expected_.unknown[i] & ~expected_.inherited[i];
        compared.add(bits);
        if (((expected_.simulated[i] ^ expected_.actual[i]) & bits) == 0) continue;
        judged_.matches_simulation = false;
        wrong = 1;
    }
    judged_.compared_bits += compared.total();
}

void Judge::list_faults(const PlayedBlock& played, std::size_t piece) {
    is_plain_ = false;
    const Block::Piece& own = played.block.pieces[piece];
    const std::size_t words = checked_outputs_.size();
    const std::string name = played.block.rows->name(own.test);
    played.for_each_stretch(piece, [&](std::size_t begin, std::size_t end, const Rows::Label& label, bool is_open) {
        const bool is_recorded = label.origin == Origin::recorded;
        for (std::size_t at = begin; at < end; ++at) {
            const std::uint64_t step = own.first_step + at - own.begin;
            std::uint64_t differs = 0;
            for (std::size_t word = 0, i = at * words; word < words; ++word, ++i) {
                const std::uint64_t lost = expected_.at(i, is_recorded, is_open).lost;
                if (judged_.uncompared_bits == 0 && lost != 0)
                    judged_.first_uncompared = {step, (word * 64) + static_cast<std::size_t>(std::countr_zero(lost))};
                if (lost != 0) judged_.uncompared_bits += static_cast<std::uint64_t>(std::popcount(lost));
                differs |= ((expected_.value[i] ^ expected_.actual[i]) & expected_.care[i]) | expected_.differing[i] |
                           ((expected_.model_value[i] ^ expected_.actual[i]) & expected_.model_care[i]) |
                           (expected_.simulated[i] ^ expected_.actual[i]);
            }
            if (differs != 0) list_mismatches({.test = name, .step = step}, at, is_recorded, is_open);
        }
    });
}

void Judge::list_mismatches(Mismatch where, std::size_t at, bool is_recorded, bool is_open) {
    const std::size_t words = checked_outputs_.size();
    std::vector<std::uint64_t> scratch(words);
    const auto bits = [&](const auto& word_at) {
        for (std::size_t word = 0; word < words; ++word) scratch[word] = word_at((at * words) + word);
        return Bits::from_words(outputs.width(), scratch);
    };
    const auto column = [&](const std::uint64_t* from) { return bits([&](std::size_t i) { return from[i]; }); };
    const Bits actual = column(expected_.actual);
    const Bits simulated = column(expected_.simulated);
    const Bits unknown = column(expected_.unknown);
    // Where another check expects what the simulation gives, that one reports a device's mismatch.
    Bits left_to_simulation = outputs & ~unknown & ~column(expected_.inherited);
    const auto check = [&](std::string_view source, const std::uint64_t* values,
                           std::uint64_t Expected::Compared::* which) {
        const Bits care = outputs & bits([&](std::size_t i) { return expected_.at(i, is_recorded, is_open).*which; });
        const Bits value = column(values);
        where.source = source;
        judged_.verdict.compare(where, design_.interface, {value & care, care}, actual,
                                unknown & ~column(expected_.solved));
        left_to_simulation = left_to_simulation & (~care | (value ^ simulated));
    };
    check("vectors", expected_.value, &Expected::Compared::own);
    check("model", expected_.model_value, &Expected::Compared::modelled);
    check("recording", expected_.value, &Expected::Compared::recorded);
    where.source = "simulation";
    judged_.verdict.compare(where, design_.interface, {simulated & left_to_simulation, left_to_simulation}, actual,
                            Bits(actual.width()));
}

}  // namespace hilt
