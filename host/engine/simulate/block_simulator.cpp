#include "host/engine/simulate/block_simulator.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "host/engine/graph/feedback.hpp"

namespace hilt {

BlockSimulator::BlockSimulator(const Aig& aig, std::size_t input_width, const std::vector<std::vector<Lit>>& groups)
    : aig_(std::make_unique<Aig>(aig)),
      input_width_(input_width),
      program_(aig, lay_out(groups), Wide::lanes / 64),
      slots_(program_.slots),
      starts_(program_.latches.size()),
      paused_(starts_.size()),
      is_wrong_(starts_.size()),
      values_(groups.size()) {
    for (const Lit input : std::span(aig.inputs()).subspan(input_width)) {
        if (program_.cone[input.node()]) throw std::logic_error("a simulated signal depends on an unknown input");
    }
}

std::vector<Lit> BlockSimulator::lay_out(const std::vector<std::vector<Lit>>& groups) {
    std::vector<Lit> roots;
    for (const std::vector<Lit>& group : groups) {
        for (std::size_t first = 0; first < group.size(); first += 64) {
            auto lits = std::span(group).subspan(first, std::min<std::size_t>(64, group.size() - first));
            while (!lits.empty() && lits.back() == never) lits = lits.first(lits.size() - 1);
            if (!lits.empty()) words_.push_back({group_words_.size(), first / 64, {lits.begin(), lits.end()}});
            roots.insert(roots.end(), lits.begin(), lits.end());
        }
        group_words_.push_back(words_for(group.size()));
    }
    return roots;
}

void BlockSimulator::run(const Block& block) {
    for (std::size_t group = 0; group < values_.size(); ++group)
        values_[group].resize(std::max(values_[group].size(), block.steps * group_words_[group]));
    if (words_.empty()) return;
    segments_.clear();
    // A few tests that would leave lanes empty are cut finer, as far as the cost of a guess allows.
    const std::size_t length =
        block.pieces.size() > 64
            ? segment_steps
            : std::clamp<std::size_t>((block.steps / (Wide::lanes - block.pieces.size())) + 1, 40, segment_steps);
    bool resumes = block.pieces.front().first_step != 0;
    for (const Block::Piece& piece : block.pieces) {
        for (std::size_t done = 0; done < piece.steps; done += length) {
            if (segments_.size() == Wide::lanes) {
                run_lanes(block, resumes, done != 0);
                resumes = done != 0;
                segments_.clear();
            }
            const std::size_t place = done == 0 || segments_.empty() ? 0 : segments_.back().place + 1;
            segments_.push_back({piece.begin + done, std::min(length, piece.steps - done), place});
        }
    }
    if (!segments_.empty()) run_lanes(block, resumes, !block.pieces.back().ends_test);
}

std::vector<Lit> BlockSimulator::paused() const {
    std::vector<Lit> lits;
    lits.reserve(paused_.size());
    for (std::size_t i = 0; i < paused_.size(); ++i) lits.push_back(latch(i).value.is(paused_[i]));
    std::ranges::sort(lits);
    return lits;
}

void BlockSimulator::pause_at(const Bits& state) {
    for (std::size_t i = 0; i < paused_.size(); ++i) paused_[i] = state[program_.latches[i]];
}

void BlockSimulator::run_lanes(const Block& block, bool resumes, bool pauses) {
    std::size_t steps = 0;
    std::size_t most_passes = 0;
    Wide joined;
    for (std::size_t lane = 0; lane < segments_.size(); ++lane) {
        steps = std::max(steps, segments_[lane].steps);
        most_passes = std::max(most_passes, segments_[lane].place);
        if (segments_[lane].place != 0) joined.words[lane / 64] |= std::uint64_t{1} << (lane % 64);
    }
    gather(block, steps);
    const std::span<Wide> state = latches();
    for (std::size_t i = 0; i < state.size(); ++i) {
        state[i].words.fill(latch(i).initial ? ~std::uint64_t{0} : 0);
        if (resumes && paused_[i] != latch(i).initial) state[i].words[0] ^= 1U;
    }
    if (most_passes != 0) guess_first_starts(joined, steps);
    early_.clear();
    std::size_t changed = 0;
    std::size_t turns = 0;
    for (std::size_t pass = 0, since_turn = 1;; ++pass, ++since_turn) {
        run_pass(steps, pauses);
        if (pass == most_passes) return;
        const std::size_t before = std::exchange(changed, guess_starts(joined));
        if (changed == 0) return;
        if (since_turn < 3 || changed < before - (before / 8) || most_passes - pass < 8) continue;
        if (turns == in_turn_rounds_) widen_in_turn();
        // Guessing may yet succeed, so it goes on until it has cost some share of the other way.
        if (since_turn * program_.muxes * 128 < (most_passes - pass) * of_in_turn_->cost()) continue;
        run_in_turn(block);
        turns = in_turn_rounds_;
        since_turn = 0;
    }
}

void BlockSimulator::widen_in_turn() {
    constexpr std::size_t most_rounds = 4;
    std::vector<Lit> wrong;
    for (std::size_t i = 0; i < is_wrong_.size(); ++i) {
        if (is_wrong_[i]) wrong.push_back(latch(i).value);
    }
    std::ranges::copy(++in_turn_rounds_ < most_rounds ? first_causes(*aig_, wrong) : wrong,
                      std::back_inserter(in_turn_));
    of_in_turn_.emplace(*aig_, in_turn_);
}

// Each test gets a lane of the narrow simulator.
void BlockSimulator::run_in_turn(const Block& block) {
    Simulator& simulator = *of_in_turn_;
    const std::size_t words = words_for(input_width_);
    std::vector<std::size_t> heads;
    for (std::size_t lane = 1; lane < segments_.size(); ++lane) {
        if (segments_[lane].place == 1) heads.push_back(lane - 1);
    }
    for (std::span<const std::size_t> left = heads; !left.empty();
         left = left.subspan(std::min(lane_count, left.size()))) {
        std::vector<std::pair<std::size_t, std::size_t>> tests;  // The lane here, and that of the present segment.
        for (const std::size_t head : left.first(std::min(lane_count, left.size()))) {
            Bits state(aig_->latches().size());
            for (std::size_t i = 0; i < starts_.size(); ++i) state.set(program_.latches[i], starts_[i][head]);
            simulator.set_state(tests.emplace_back(tests.size(), head).first, state);
        }
        while (!tests.empty()) {
            for (std::size_t time = 0; time < segments_[heads.front()].steps; ++time) {
                for (const auto& [own, lane] : tests) {
                    const auto inputs = std::span(block.inputs).subspan((segments_[lane].begin + time) * words, words);
                    if (!std::ranges::equal(inputs, simulator.inputs(own).words()))
                        simulator.set_inputs(own, Bits::from_words(input_width_, inputs));
                }
                simulator.evaluate();
                simulator.advance();
            }
            for (auto& [own, lane] : tests) {
                ++lane;
                for (std::size_t i = 0; i < starts_.size(); ++i) {
                    if (simulator.simulates(latch(i).value))
                        starts_[i].set(lane, simulator.in_lane(own, latch(i).value));
                }
            }
            std::erase_if(tests, [&](auto test) {
                return test.second + 1 == segments_.size() || segments_[test.second + 1].place == 0;
            });
        }
    }
    std::ranges::copy(starts_, latches().begin());
}

// A wrong start is often forgotten within a few steps. The rest of the pass is then as the last one was.
void BlockSimulator::run_pass(std::size_t steps, bool pauses) {
    constexpr std::size_t early = 16;
    const std::span<Wide> state = latches();
    for (std::size_t time = 0; time < steps; ++time) {
        if (time == early && !early_.empty() && std::ranges::equal(state, early_)) {
            std::ranges::copy(ends_, state.begin());
            return;
        }
        if (time == early) early_.assign(state.begin(), state.end());
        std::copy_n(inputs_.data() + (time * input_width_), input_width_, slots_.data() + 1);
        execute(program_.settle, slots_.data());
        scatter(time);
        execute(program_.advance, slots_.data());
        if (!pauses || time + 1 != segments_.back().steps) continue;
        for (std::size_t i = 0; i < paused_.size(); ++i) paused_[i] = state[i][segments_.size() - 1];
    }
    if (steps > early) ends_.assign(state.begin(), state.end());
}

// The first step from power-up is like no other: it makes each register unknown that has no initial value. A lane that
// began with it would seem to write them all. So the first guess is the state after one step of the test's first lane.
void BlockSimulator::guess_first_starts(const Wide& joined, std::size_t steps) {
    const std::span<Wide> state = latches();
    std::ranges::copy(state, starts_.begin());
    written_.assign(state.size(), {});
    run_pass(1, false);
    for (std::size_t i = 0; i < state.size(); ++i) {
        for (std::size_t word = 0; word < joined.words.size(); ++word)
            state[i].words[word] ^= (state[i].words[word] ^ starts_[i].words[word]) & joined.words[word];
    }
    find_lone_writes(joined, steps);
    guess_starts(joined);
}

// A write of the very value that was guessed would go unseen. For a latch that reads no other, a pass from 0 and one
// from 1 show exactly which lanes write it, and what.
void BlockSimulator::find_lone_writes(const Wide& joined, std::size_t steps) {
    if (!of_lone_) of_lone_.emplace(*aig_, lone_latches(*aig_, program_.cone), Wide::lanes / 64);
    const StepProgram& lone = *of_lone_;
    std::vector<Wide> slots(lone.slots);
    const auto for_each_word = [&](const auto& visit) {
        for (std::size_t own = 0; own < lone.latches.size(); ++own) {
            const std::size_t i =
                program_.slot_of[aig_->latches()[lone.latches[own]].value.node()] - program_.first_latch;
            for (std::size_t word = 0; word < joined.words.size(); ++word)
                visit(slots[lone.first_latch + own].words[word], i, word);
        }
    };
    for (const std::uint64_t start : {~std::uint64_t{0}, std::uint64_t{0}}) {
        for_each_word([&](std::uint64_t& value, std::size_t i, std::size_t word) {
            value = starts_[i].words[word] ^= (starts_[i].words[word] ^ start) & joined.words[word];
        });
        for (std::size_t time = 0; time < steps && !lone.latches.empty(); ++time) {
            std::copy_n(inputs_.data() + (time * input_width_), input_width_, slots.data() + 1);
            execute(lone.advance, slots.data());
        }
        for_each_word([&](std::uint64_t end, std::size_t i, std::size_t word) {
            written_[i].words[word] |= end ^ starts_[i].words[word];
            latches()[i].words[word] = end;
        });
    }
}

// A lane that has changed a latch is taken to end with the same value again. Any other is taken to pass on the value
// that it starts with, which is what a memory or a setting does. Once no start changes, each is the end before it.
std::size_t BlockSimulator::guess_starts(const Wide& joined) {
    const std::span<Wide> state = latches();
    std::size_t changed = 0;
    for (std::size_t i = 0; i < state.size(); ++i) {
        const std::size_t before = changed;
        std::uint64_t last_written = 0;
        std::uint64_t last_end = 0;
        std::uint64_t last_start = 0;
        for (std::size_t word = 0; word < joined.words.size(); ++word) {
            std::uint64_t& start = starts_[i].words[word];
            const std::uint64_t end = state[i].words[word];
            const std::uint64_t written = written_[i].words[word] |= start ^ end;
            const std::uint64_t follows = joined.words[word];
            const std::uint64_t passed_on = follows & ~((written << 1U) | last_written);
            const std::uint64_t ones = ~passed_on & ((follows & ((end << 1U) | last_end)) | (~follows & start));
            // The carry of the sum runs through each row of lanes that pass on a 1.
            const std::uint64_t guess = ones | (passed_on & ~(passed_on + (((ones << 1U) | last_start) & passed_on)));
            if (guess != start) changed += static_cast<std::size_t>(std::popcount(guess ^ start));
            state[i].words[word] = start = guess;
            last_written = written >> 63U;
            last_end = end >> 63U;
            last_start = guess >> 63U;
        }
        is_wrong_[i] = changed != before;
    }
    return changed;
}

template <typename Visit>
void BlockSimulator::for_each_lane(std::size_t time, std::array<Wide, 64>& rows, const Visit& visit) const {
    for (std::size_t first = 0; first < segments_.size(); first += 64) {
        Wide* row = rows.data();
        for (const Segment& segment :
             std::span(segments_).subspan(first, std::min<std::size_t>(64, segments_.size() - first))) {
            if (time < segment.steps) visit(segment.begin, row->words[first / 64]);
            ++row;
        }
    }
}

void BlockSimulator::gather(const Block& block, std::size_t steps) {
    const std::size_t words = words_for(input_width_);
    inputs_.resize(steps * input_width_);
    std::array<Wide, 64> rows;
    for (std::size_t time = 0; time < steps; ++time) {
        for (std::size_t word = 0; word < words; ++word) {
            const std::uint64_t* const from = block.inputs.data() + (time * words) + word;
            for_each_lane(time, rows, [=](std::size_t begin, std::uint64_t& own) { own = from[begin * words]; });
            transpose(rows);
            std::copy_n(rows.begin(), std::min<std::size_t>(64, input_width_ - (word * 64)),
                        &inputs_[(time * input_width_) + (word * 64)]);
        }
    }
}

void BlockSimulator::scatter(std::size_t time) {
    for (const Word& word : words_) {
        std::array<Wide, 64> rows;
        std::uint64_t flips = 0;
        for (std::size_t bit = 0; bit < word.roots.size(); ++bit) {
            rows[bit] = slots_[program_.slot_of[word.roots[bit].node()]];
            flips |= std::uint64_t{word.roots[bit].negated() ? 1U : 0U} << bit;
        }
        transpose(rows);
        const std::size_t words = group_words_[word.group];
        std::uint64_t* const to = values_[word.group].data() + (time * words) + word.index;
        for_each_lane(time, rows, [=](std::size_t begin, std::uint64_t own) { to[begin * words] = own ^ flips; });
    }
}

}  // namespace hilt
