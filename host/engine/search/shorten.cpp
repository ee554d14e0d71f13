#include "host/engine/search/shorten.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "host/engine/graph/copier.hpp"
#include "host/engine/search/leaper.hpp"

namespace hilt {
namespace {

class StepCutter final : public Editor {
public:
    StepCutter(TestDraft& draft, const PlaySettings& settings, std::uint64_t seed)
        : Editor(draft, settings, seed), cycle_(settings.cycle), scale_(1 + (tape().steps() / 4)) {}

    [[nodiscard]] std::uint64_t size() const override { return tape().steps(); }

private:
    TestEdit draw(bool small) override {
        if (!waits_.empty()) {
            const LeaptSteps wait = waits_.back();
            waits_.pop_back();
            return {wait.begin, wait.end};
        }
        if (small) return random().one_in(4) ? early_cut() : least_cut();
        const std::uint64_t kind = random().below(8);
        TestEdit cut = kind == 0 ? opening_cut() : kind == 1 ? cut_of_holds() : cut_of(length());
        const std::uint64_t count = cut.end - cut.begin;
        if (count >= cycle_ && !random().one_in(4)) cut.begin += count % cycle_;
        return cut;
    }

    [[nodiscard]] std::uint64_t gain_of(const TestEdit& edit) const override { return edit.end - edit.begin; }

    void review(std::span<const TestEdit> worked, const TrialResult* played) override {
        if (played != nullptr) list_waits(played->leaps);
        std::uint64_t longest = 0;
        for (const TestEdit& cut : worked) {
            longest = std::max(longest, gain_of(cut));
            lengths_[next_length_++ % lengths_.size()] = gain_of(cut);
        }
        scale_ = std::max({longest, scale_ / 2, std::uint64_t{1}});
    }

    /// A wait is needed whole or not at all, and what comes before it often is not.
    void list_waits(std::span<const LeaptSteps> leaps) {
        waits_.assign(leaps.begin(), leaps.end());
        for (const LeaptSteps& leap : leaps) {
            const std::uint64_t start = tape().start(tape().hold_at(leap.begin));
            if (start > 0 && (waits_.back().begin != 0 || waits_.back().end != start)) waits_.push_back({0, start});
        }
        std::ranges::stable_sort(waits_, {}, [](const LeaptSteps& wait) { return wait.end - wait.begin; });
    }

    /// In a long test, other cuts seldom meet the few steps that lead up to a wait.
    TestEdit early_cut() {
        const std::uint64_t end = random().any_scale(std::min<std::uint64_t>(size(), 1024));
        return {random().any_scale(end) - 1, end};
    }

    /// One step or one cycle, from each hold in turn.
    TestEdit least_cut() {
        const std::uint64_t turn = turn_++;
        const std::uint64_t begin = tape().start((cycle_ == 1 ? turn : turn / 2) % tape().holds());
        return {begin, std::min(begin + (turn % 2 == 0 ? 1 : cycle_), size())};
    }

    /// Nearly all that comes before some step, as before a late reset.
    TestEdit opening_cut() {
        const std::uint64_t step = random().below(size());
        const std::uint64_t end = random().one_in(2) ? step : tape().start(tape().hold_at(step));
        return end == 0 ? cut_of(length()) : TestEdit{random().any_scale(end) - 1, end};
    }

    TestEdit cut_of_holds() {
        const std::size_t count = random().any_scale(tape().holds());
        const std::size_t first = random().below(tape().holds() - count + 1);
        return {tape().start(first), tape().start(first + count)};
    }

    TestEdit cut_of(std::uint64_t count) {
        count = std::clamp<std::uint64_t>(count, 1, size());
        const std::uint64_t begin =
            random().one_in(3) ? tape().start(random().below(tape().holds())) : random().below(size() - count + 1);
        return {begin, std::min(begin + count, size())};
    }

    /// Where a counter runs freely, only multiples of its period can go. A length that worked is such a one.
    std::uint64_t length() {
        const std::uint64_t kind = random().below(3);
        if (kind == 0 && next_length_ > 0)
            return lengths_[random().below(std::min(next_length_, lengths_.size()))] * random().any_scale(3);
        if (kind == 1) return random().any_scale(size());
        return (scale_ / 2) + random().below(2 * std::min(scale_, size()));
    }

    std::uint64_t cycle_;
    std::uint64_t scale_;                      ///< About the longest cut that may still work.
    std::array<std::uint64_t, 32> lengths_{};  ///< Of the last cuts that did.
    std::size_t next_length_ = 0;
    std::uint64_t turn_ = 0;
    std::vector<LeaptSteps> waits_;  ///< Cuts that are yet to be tried, the longest last.
};

}  // namespace

std::optional<Sequence> first_to_finish(Simulator& simulator, std::span<const Sequence> candidates,
                                        std::span<const Lit> goals) {
    Player player(simulator, candidates);
    Leaper leaper(simulator);
    std::vector<Lanes> seen(goals.size());
    std::vector<Lit> unseen(goals.begin(), goals.end());
    for (Lanes active = player.next(); active != 0; active = player.next()) {
        Lanes finished = active;
        for (std::size_t i = 0; i < goals.size(); ++i) finished &= seen[i] |= simulator[goals[i]];
        if (finished != 0)
            return candidates[static_cast<std::size_t>(std::countr_zero(finished))].slice(0, player.step() + 1);
        if (candidates.size() > 1) continue;
        std::erase_if(unseen, [&](Lit goal) { return simulator.in_lane(0, goal); });
        leaper.follow(player, unseen);
    }
    return std::nullopt;
}

std::uint64_t shorten(const PlaySettings& settings, std::span<TestDraft> drafts, std::uint64_t budget, Random& random) {
    std::deque<StepCutter> cutters;
    std::vector<Editor*> editors;
    for (TestDraft& draft : drafts) editors.push_back(&cutters.emplace_back(draft, settings, random.word()));
    return run_editors(settings, editors, budget);
}

Sequence shorten(const Aig& aig, Sequence sequence, std::span<const Lit> goals, std::uint64_t budget, Random& random,
                 const Deadline& deadline, std::uint64_t cycle) {
    const Circuit cone = cone_of(aig, goals);
    Simulator simulator(cone.aig, cone.outputs);
    std::optional<Sequence> trimmed = first_to_finish(simulator, std::span(&sequence, 1), cone.outputs);
    if (!trimmed) throw std::logic_error("a witness does not reach its goals from power-up");
    TestDraft draft{*std::move(trimmed), cone.outputs};
    const std::size_t width = sequence.holds().front().inputs.width();
    if (draft.sequence.steps() > 1) shorten({&cone.aig, width, cycle, deadline}, std::span(&draft, 1), budget, random);
    return std::move(draft.sequence);
}

}  // namespace hilt
