#include "host/engine/search/cover.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

namespace hilt {
namespace {

class Coverer {
public:
    Coverer(WorkingSuite& suite, std::span<const Witnessed* const> witnesses)
        : suite_(suite), witnesses_(witnesses), is_covered_(witnesses.size()), is_played_(witnesses.size()) {}

    void run() {
        std::vector<std::size_t> order(witnesses_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater{}, [&](std::size_t goal) { return witnesses_[goal]->steps; });
        for (std::size_t i = 0; i < order.size(); ++i) {
            if (is_covered_[order[i]] != 0) continue;
            if (!is_played_[order[i]]) play_wave(std::span(order).subspan(i));
            take(order[i]);
        }
        for (Candidate& candidate : candidates_) {
            if (candidate.taken == 0) continue;
            suite_.add(written_out({{&candidate.tape, 0, candidate.taken}}, suite_.settings().width),
                       std::move(candidate.hits));
        }
        suite_.trim();
    }

private:
    struct Candidate {
        Tape tape;
        std::vector<std::size_t> goals;  ///< Those whose witnesses it begins with.
        std::vector<StepCount> hits;
        StepCount taken = 0;  ///< Its steps that are in the suite.
    };

    static constexpr std::size_t most_in_a_wave = 2 * Wide::lanes;
    static constexpr std::size_t most_words_in_a_wave = 8'000'000;
    static constexpr std::size_t most_waits_in_a_wave = 2;
    static constexpr std::uint64_t grace = 200'000'000;

    /// Makes candidates of the witnesses of the first of these goals that are not covered.
    void play_wave(std::span<const std::size_t> goals) {
        std::erase_if(candidates_, [](const Candidate& candidate) { return candidate.taken == 0; });
        const std::size_t first = candidates_.size();
        std::size_t words = 0;
        std::size_t waits = 0;
        for (const std::size_t goal : goals) {
            if (is_covered_[goal] != 0) continue;
            is_played_[goal] = true;
            Tape tape(witnesses_[goal]->fetch());
            words += tape.holds() * (1 + words_for(suite_.settings().width));
            const auto steps = static_cast<StepCount>(tape.steps());
            const auto begins_so = [&](const Candidate& candidate) { return candidate.tape.begins_with(tape); };
            auto found = std::ranges::find_if(candidates_, begins_so);
            if (found == candidates_.end()) {
                if (tape.waits()) ++waits;
                candidates_.push_back({std::move(tape), {}, std::vector<StepCount>(witnesses_.size(), not_reached)});
                found = candidates_.end() - 1;
            }
            found->goals.push_back(goal);
            found->hits[goal] = std::min(found->hits[goal], steps);
            if (candidates_.size() - first == most_in_a_wave || words > most_words_in_a_wave) break;
            if (waits == most_waits_in_a_wave) break;
        }
        play(std::span(candidates_).subspan(first));
    }

    void play(std::span<Candidate> candidates) {
        std::vector<TrialRun> trials;
        for (const Candidate& candidate : candidates)
            trials.push_back({{{&candidate.tape, 0, candidate.tape.steps()}}});
        const std::vector<TrialResult> results = suite_.play(trials, grace - std::min(grace, suite_.work()));
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            std::vector<StepCount>& hits = candidates[i].hits;
            const auto is_missed = [&](std::size_t goal) { return results[i].hits[goal] > hits[goal]; };
            if (results[i].end && std::ranges::any_of(candidates[i].goals, is_missed))
                throw std::logic_error("a witness does not reach its goal from power-up");
            for (std::size_t goal = 0; goal < hits.size(); ++goal)
                hits[goal] = std::min(hits[goal], results[i].hits[goal]);
        }
    }

    void take(std::size_t goal) {
        Candidate& best = *std::ranges::min_element(candidates_, {}, [&](const Candidate& candidate) {
            const StepCount hit = candidate.hits[goal];
            return hit == not_reached ? hit : hit - std::min(hit, candidate.taken);
        });
        best.taken = std::max(best.taken, best.hits[goal]);
        for (std::size_t other = 0; other < is_covered_.size(); ++other) {
            if (best.hits[other] <= best.taken) is_covered_[other] = 1;
        }
    }

    WorkingSuite& suite_;
    std::span<const Witnessed* const> witnesses_;
    std::vector<std::uint8_t> is_covered_;
    std::vector<bool> is_played_;
    std::vector<Candidate> candidates_;
};

}  // namespace

void cover(WorkingSuite& suite, std::span<const Witnessed* const> witnesses) {
    Coverer(suite, witnesses).run();
}

}  // namespace hilt
