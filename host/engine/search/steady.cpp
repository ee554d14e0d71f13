#include "host/engine/search/steady.hpp"

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

namespace hilt {
namespace {

bool overlap(std::span<const std::uint64_t> mask, const auto& word_at) {
    for (std::size_t i = 0; i < mask.size(); ++i) {
        if ((mask[i] & word_at(i)) != 0) return true;
    }
    return false;
}

class Steadier final : public Editor {
public:
    Steadier(TestDraft& draft, const PlaySettings& settings, std::span<const Bits> ports, std::uint64_t seed)
        : Editor(draft, settings, seed), ports_(ports), all_(Bits::ones(settings.width)) {
        find_changes();
        draft.is_final = changes_.empty();
    }

    [[nodiscard]] std::uint64_t size() const override { return changes_.size() + 1; }

private:
    /// A port, and a step in which it has another value than in the one before.
    using Change = std::pair<std::size_t, std::uint64_t>;

    TestEdit draw(bool small) override {
        const std::size_t chosen = small ? turn_++ % changes_.size() : random().below(changes_.size());
        const auto [port, step] = changes_[chosen];
        if (!small && random().one_in(6)) {
            const std::size_t first = tape().hold_at(step);
            return {step, tape().start(first + random().any_scale(tape().holds() - first)), all_};
        }
        const std::size_t begin = index_of({port, 0});
        const std::size_t end = index_of({port + 1, 0});
        // Most ports matter in few places or in none, so long stretches come first.
        const std::size_t reach = small ? 1 : (end - begin) / random().any_scale(end - begin) * 2;
        const std::size_t before = random().below(reach);
        const std::size_t first = chosen - std::min(before, chosen - begin);
        const std::size_t last = chosen + reach - before;
        return {changes_[first].second, last < end ? changes_[last].second : tape().steps(), ports_[port]};
    }

    [[nodiscard]] std::uint64_t gain_of(const TestEdit& edit) const override {
        std::uint64_t gain = 0;
        const std::span<const std::uint64_t> still = edit.still.words();
        for (std::size_t port = 0; port < ports_.size(); ++port) {
            if (!overlap(ports_[port].words(), [&](std::size_t i) { return still[i]; })) continue;
            gain += index_of({port, edit.end + 1}) - index_of({port, edit.begin});
            if (edit.end < tape().steps() && differs(port, tape().hold_at(edit.begin), tape().hold_at(edit.end)))
                gain -= std::min<std::uint64_t>(gain, 1);
        }
        return gain;
    }

    void review(std::span<const TestEdit> /*worked*/, const TrialResult* played) override {
        if (played != nullptr) find_changes();
    }

    /// Whether the port's value in the hold before `first` is not that in `last`.
    [[nodiscard]] bool differs(std::size_t port, std::size_t first, std::size_t last) const {
        return overlap(ports_[port].words(), [&](std::size_t i) {
            return (first == 0 ? 0 : tape().row(first - 1)[i]) ^ tape().row(last)[i];
        });
    }

    void find_changes() {
        changes_.clear();
        for (std::size_t port = 0; port < ports_.size(); ++port) {
            for (std::size_t hold = 0; hold < tape().holds(); ++hold) {
                if (differs(port, hold, hold)) changes_.emplace_back(port, tape().start(hold));
            }
        }
    }

    [[nodiscard]] std::size_t index_of(const Change& change) const {
        return static_cast<std::size_t>(std::ranges::lower_bound(changes_, change) - changes_.begin());
    }

    std::span<const Bits> ports_;
    Bits all_;
    std::vector<Change> changes_;  ///< In order.
    std::size_t turn_ = 0;
};

}  // namespace

std::uint64_t steady(const PlaySettings& settings, std::span<TestDraft> drafts, std::span<const Bits> ports,
                     std::uint64_t budget, Random& random) {
    std::deque<Steadier> steadiers;
    std::vector<Editor*> editors;
    for (TestDraft& draft : drafts) {
        if (settings.deadline.expired()) return 0;
        editors.push_back(&steadiers.emplace_back(draft, settings, ports, random.word()));
    }
    return run_editors(settings, editors, budget);
}

}  // namespace hilt
