#include "host/engine/simulate/lane_simulator.hpp"

#include <algorithm>

namespace hilt {

LaneSimulator::LaneSimulator(const Aig& aig, std::size_t input_width, const std::vector<std::vector<Lit>>& groups)
    : input_width_(input_width),
      program_(aig, input_width, lay_out(groups)),
      slots_(program_.slots),
      starts_(program_.initial.size()),
      paused_(starts_.size()),
      values_(groups.size()) {}

std::vector<Lit> LaneSimulator::lay_out(const std::vector<std::vector<Lit>>& groups) {
    std::vector<Lit> roots;
    for (const std::vector<Lit>& group : groups) {
        for (std::size_t first = 0; first < group.size(); first += 64) {
            auto lits = std::span(group).subspan(first, std::min<std::size_t>(64, group.size() - first));
            while (!lits.empty() && lits.back() == never) lits = lits.first(lits.size() - 1);
            if (!lits.empty()) words_.push_back({group_words_.size(), first / 64, roots.size(), lits.size()});
            roots.insert(roots.end(), lits.begin(), lits.end());
        }
        group_words_.push_back(words_for(group.size()));
    }
    return roots;
}

void LaneSimulator::run(const Block& block) {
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

std::vector<Lit> LaneSimulator::paused() const {
    std::vector<Lit> lits;
    lits.reserve(paused_.size());
    for (std::size_t i = 0; i < paused_.size(); ++i) lits.push_back(program_.latches[i].is(paused_[i]));
    std::ranges::sort(lits);
    return lits;
}

void LaneSimulator::pause_at(const Aig& aig, const Bits& state) {
    for (std::size_t i = 0; i < paused_.size(); ++i) paused_[i] = state[aig.node(program_.latches[i]).index];
}

void LaneSimulator::run_lanes(const Block& block, bool resumes, bool pauses) {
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
        state[i].words.fill(program_.initial[i] ? ~std::uint64_t{0} : 0);
        if (resumes && paused_[i] != program_.initial[i]) state[i].words[0] ^= 1U;
    }
    if (most_passes != 0) guess_first_starts(joined);
    // A pass that may be the last keeps its results, so that it need not be repeated for them.
    const std::size_t likely_last = std::min(last_pass_, most_passes);
    for (std::size_t pass = 0;; ++pass) {
        const bool keeps = pass == likely_last || pass == most_passes;
        run_pass(steps, keeps, pauses);
        if (pass == most_passes) return;
        if (guess_starts(joined)) continue;
        last_pass_ = pass;
        if (!keeps) run_pass(steps, true, pauses);
        return;
    }
}

void LaneSimulator::run_pass(std::size_t steps, bool keeps, bool pauses) {
    for (std::size_t time = 0; time < steps; ++time) {
        std::copy_n(inputs_.data() + (time * input_width_), input_width_, slots_.data() + 1);
        execute(program_.muxes, slots_.data());
        if (!keeps) continue;
        scatter(time);
        if (!pauses || time + 1 != segments_.back().steps) continue;
        for (std::size_t i = 0; i < paused_.size(); ++i) paused_[i] = latches()[i][segments_.size() - 1];
    }
}

// The first step from power-up is like no other: it makes each register unknown that has no initial value. A lane that
// began with it would seem to write them all. So the first guess is the state after one step of the test's first lane.
void LaneSimulator::guess_first_starts(const Wide& joined) {
    const std::span<Wide> state = latches();
    std::ranges::copy(state, starts_.begin());
    written_.assign(state.size(), {});
    run_pass(1, false, false);
    for (std::size_t i = 0; i < state.size(); ++i) {
        for (std::size_t word = 0; word < joined.words.size(); ++word)
            state[i].words[word] ^= (state[i].words[word] ^ starts_[i].words[word]) & joined.words[word];
    }
    guess_starts(joined);
}

// A lane that has changed a latch is taken to end with the same value again. Any other is taken to pass on the value
// that it starts with, which is what a memory or a setting does. Once no start changes, each is the end before it.
bool LaneSimulator::guess_starts(const Wide& joined) {
    const std::span<Wide> state = latches();
    bool has_changed = false;
    for (std::size_t i = 0; i < state.size(); ++i) {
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
            has_changed = has_changed || guess != start;
            state[i].words[word] = start = guess;
            last_written = written >> 63U;
            last_end = end >> 63U;
            last_start = guess >> 63U;
        }
    }
    return has_changed;
}

void LaneSimulator::gather(const Block& block, std::size_t steps) {
    const std::size_t words = words_for(input_width_);
    inputs_.resize(steps * input_width_);
    std::array<Wide, 64> rows;
    for (std::size_t time = 0; time < steps; ++time) {
        for (std::size_t word = 0; word < words; ++word) {
            const std::uint64_t* const from = block.inputs.data() + (time * words) + word;
            std::size_t lane = 0;
            for (const Segment& segment : segments_) {
                if (time < segment.steps) rows[lane % 64].words[lane / 64] = from[segment.begin * words];
                ++lane;
            }
            transpose(rows);
            std::copy_n(rows.begin(), std::min<std::size_t>(64, input_width_ - (word * 64)),
                        &inputs_[(time * input_width_) + (word * 64)]);
        }
    }
}

void LaneSimulator::scatter(std::size_t time) {
    for (const Word& word : words_) {
        std::array<Wide, 64> rows;
        std::copy_n(&slots_[program_.first_root + word.first_root], word.roots, rows.begin());
        transpose(rows);
        const std::size_t words = group_words_[word.group];
        std::uint64_t* const to = values_[word.group].data() + (time * words) + word.index;
        std::size_t lane = 0;
        for (const Segment& segment : segments_) {
            if (time < segment.steps) to[segment.begin * words] = rows[lane % 64].words[lane / 64];
            ++lane;
        }
    }
}

}  // namespace hilt
