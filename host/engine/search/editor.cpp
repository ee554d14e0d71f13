#include "host/engine/search/editor.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "hil/core/parallel.hpp"

namespace hilt {
namespace {

constexpr std::size_t most_proven_edits = 96;
constexpr std::size_t lanes_of_a_wait = 6;
constexpr std::size_t most_editors_in_a_pass = 32;
constexpr std::size_t most_crews_at_once = 8;

bool removes_steps(const TestEdit& edit) {
    return edit.still.width() == 0;
}

bool clash(const TestEdit& one, const TestEdit& other) {
    return one.begin < other.end && other.begin < one.end && (removes_steps(one) || (one.still & other.still).any());
}

/// Editors that share their passes.
struct Crew {
    std::vector<Editor*> editors;  ///< The first has the longest test.
    std::uint64_t cost = 0;        ///< Of a pass.
    double promise = 0;

    [[nodiscard]] double rate() const { return promise / static_cast<double>(cost); }
};

Crew crew_of(std::span<Editor* const> editors) {
    Crew crew{{editors.begin(), editors.end()}, editors.front()->pass_cost()};
    for (const Editor* editor : editors) crew.promise += editor->promise();
    return crew;
}

/// A pass lasts as long as its longest test, so tests of about one length go together.
std::vector<Crew> form_crews(std::vector<Editor*> editors) {
    std::erase_if(editors, [](const Editor* editor) { return editor->draft().is_final; });
    std::ranges::stable_sort(editors, std::greater{}, [](const Editor* editor) { return editor->tape().steps(); });
    std::vector<Crew> crews;
    for (std::span<Editor* const> rest = editors; !rest.empty();) {
        const Tape& longest = rest.front()->tape();
        const auto fits = [&](const Tape& tape) { return !tape.waits() && 3 * tape.steps() >= longest.steps(); };
        std::size_t count = 1;
        while (count < std::min(rest.size(), most_editors_in_a_pass) && !longest.waits() && fits(rest[count]->tape()))
            ++count;
        crews.push_back(crew_of(rest.first(count)));
        rest = rest.subspan(count);
    }
    return crews;
}

/// Those that should work next, side by side. They do not depend on the number of jobs.
std::vector<Crew> best_crews(const std::vector<Editor*>& editors, std::uint64_t budget) {
    std::uint64_t size = 0;
    for (const Editor* editor : editors) size += editor->size();
    std::vector<Crew> crews = form_crews(editors);
    std::erase_if(crews,
                  [&](const Crew& crew) { return crew.cost > budget || !repays(crew.promise, size, crew.cost); });
    std::ranges::stable_sort(crews, std::greater{}, &Crew::rate);
    std::size_t count = std::min<std::size_t>(crews.size(), 2);
    while (count + 2 <= std::min(crews.size(), most_crews_at_once) && 3 * crews[count + 1].rate() >= crews[0].rate())
        count += 2;
    crews.resize(count);
    if (count == 1 && crews[0].editors.size() > 1) {
        const std::span<Editor* const> all = crews[0].editors;
        return {crew_of(all.first(all.size() / 2)), crew_of(all.subspan(all.size() / 2))};
    }
    return crews;
}

/// Makes passes for about `share` work, and at least one. Returns the work.
std::uint64_t run_crew(std::vector<Editor*> editors, const PlaySettings& settings, std::uint64_t share,
                       std::uint64_t budget) {
    std::vector<Lit> goals;
    for (const Editor* editor : editors)
        goals.insert(goals.end(), editor->draft().goals.begin(), editor->draft().goals.end());
    TrialRunner runner(settings, std::move(goals));
    runner.limit(settings.deadline, 0, budget);
    const bool waits = editors.front()->tape().waits();
    for (std::uint64_t last = 0; !editors.empty() && runner.work() + (last / 2) <= share;) {
        std::vector<TrialSet> sets;
        std::size_t lanes = Wide::lanes;
        for (Editor* editor : editors) {
            sets.push_back(editor->propose(lanes / (editors.size() - sets.size())));
            lanes -= sets.back().trials.size();
        }
        const std::uint64_t before = runner.work();
        const std::vector<TrialResult> results = runner.play(sets, TrialDetail::steps);
        last = runner.work() - before;
        std::span<const TrialResult> rest = results;
        for (std::size_t i = 0; i < editors.size(); rest = rest.subspan(sets[i++].trials.size()))
            editors[i]->learn(rest.first(sets[i].trials.size()));
        std::erase_if(editors, [](const Editor* editor) { return editor->draft().is_final; });
        const auto is_misplaced = [&](const Editor* editor) { return editor->tape().waits() != waits; };
        if (settings.deadline.expired() || std::ranges::any_of(editors, is_misplaced)) break;
    }
    return runner.work();
}

}  // namespace

Editor::Editor(TestDraft& draft, const PlaySettings& settings, std::uint64_t seed)
    : draft_(draft), width_(settings.width), step_cost_(settings.step_cost()), tape_(draft.sequence), random_(seed) {}

std::uint64_t Editor::pass_cost() const {
    // Leaps make a wait about as costly as this many steps.
    constexpr std::uint64_t steps_of_a_wait = 20'000;
    return (tape_.waits() ? steps_of_a_wait : tape_.steps()) * step_cost_;
}

std::uint64_t Editor::patience() const {
    if (tape_.waits()) return std::clamp(tape_.holds(), lanes_of_a_wait, 4 * lanes_of_a_wait);
    return std::clamp<std::uint64_t>(8 * size(), 16, 1500);
}

TrialSet Editor::propose(std::size_t lanes) {
    lanes = std::min<std::size_t>(lanes, tape_.waits() ? lanes_of_a_wait : patience());
    selections_.clear();
    // Playing it as it is shows where it leaps.
    if (is_new_ && tape_.waits()) return {draft_.goals, {{splice_of(selections_.emplace_back())}}, true};
    combine(lanes / 2);
    while (selections_.size() < lanes) {
        selections_.push_back({edits_.size()});
        edits_.push_back(draw(selections_.size() % (promise_ < 0.1 ? 3 : 16) == 2));
    }
    TrialSet set{.goals = draft_.goals, .waits = tape_.waits()};
    for (const Selection& selection : selections_) set.trials.push_back({splice_of(selection)});
    return set;
}

/// All proven edits, the better half of them and so on, and then random ones.
void Editor::combine(std::size_t lanes) {
    lanes = std::min({lanes, 2 * proven_, std::size_t{64}});
    for (std::size_t count = proven_; count > 0 && selections_.size() < lanes; count /= 2) {
        Selection& best = selections_.emplace_back(count);
        std::iota(best.begin(), best.end(), 0);
    }
    while (proven_ > 2 && selections_.size() < lanes) {
        const std::uint64_t expected = 1 + random_.any_scale(proven_ - 2);
        Selection& some = selections_.emplace_back();
        for (std::size_t i = 0; i < proven_; ++i) {
            if (random_.below(proven_) < expected) some.push_back(i);
        }
    }
}

Splice Editor::splice_of(const Selection& selection) const {
    std::vector<std::tuple<std::uint64_t, bool, std::size_t>> bounds;
    bounds.reserve(2 * selection.size());
    for (const std::size_t i : selection)
        bounds.insert(bounds.end(), {{edits_[i].begin, true, i}, {edits_[i].end, false, i}});
    std::ranges::sort(bounds);
    Splice splice;
    splice.reserve(bounds.size() + 2);
    TapePiece piece{&tape_};
    std::uint64_t removed = 0;
    for (const auto& [step, begins, i] : bounds) {
        piece.end = step;
        if (removes_steps(edits_[i]) && !begins) {
            removed += piece.end - piece.begin;
        } else {
            splice.push_back(piece);
        }
        piece.begin = step;
        piece.still = piece.still.width() == 0 ? edits_[i].still : piece.still ^ edits_[i].still;
    }
    splice.push_back({&tape_, piece.begin, tape_.steps()});
    // A wait at the end may have to make up for some of what was taken out.
    if (removed > 1) splice.push_back({nullptr, 1, removed});
    return splice;
}

void Editor::learn(std::span<const TrialResult> results) {
    if (std::exchange(is_new_, false) && tape_.waits()) {
        review({}, &results.front());
        return;
    }
    std::vector<TestEdit> worked;
    std::size_t best = 0;
    std::uint64_t best_gain = 0;
    for (std::size_t lane = 0; lane < results.size(); ++lane) {
        if (results[lane].steps == not_reached || selections_[lane].empty()) continue;
        TestEdit& first = edits_[selections_[lane].front()];
        std::uint64_t gain = removes_steps(first) ? tape_.steps() - results[lane].steps : 0;
        for (const std::size_t i : selections_[lane]) gain += removes_steps(first) ? 0 : gain_of(edits_[i]);
        if (selections_[lane].front() >= proven_ && gain > 0) worked.push_back(first);
        if (gain > best_gain) std::tie(best, best_gain) = std::pair(lane, gain);
    }
    const std::uint64_t size_before = size();
    std::vector<TestEdit> others = worked;
    for (TestEdit edit : std::span(edits_).first(proven_)) {
        if (++edit.age < 3) others.push_back(std::move(edit));
    }
    if (best_gain > 0) adopt(selections_[best], results[best].steps, others);
    review(worked, best_gain > 0 ? &results[best] : nullptr);

    for (TestEdit& edit : others) edit.gain = best_gain > 0 ? gain_of(edit) : 0;
    std::ranges::stable_sort(others, std::greater{}, &TestEdit::gain);
    edits_.clear();
    for (const TestEdit& edit : others) {
        if (edit.gain == 0 || edits_.size() == most_proven_edits) break;
        if (std::ranges::none_of(edits_, [&](const TestEdit& better) { return clash(better, edit); }))
            edits_.push_back(edit);
    }
    proven_ = edits_.size();

    const std::uint64_t gain = size_before - std::min(size_before, size());
    // A pass in a few lanes says little.
    const double weight =
        std::max(0.25, static_cast<double>(results.size()) / static_cast<double>(results.size() + 64));
    promise_ += weight * ((static_cast<double>(gain) / static_cast<double>(size_before)) - promise_);
    in_vain_ = gain > 0 ? 0 : in_vain_ + results.size();
    const bool is_spent = gain == 0 && !repays(promise(), size(), pass_cost() * results.size() / Wide::lanes);
    draft_.is_final = size() <= 1 || in_vain_ >= patience() || is_spent;
}

/// Of `others`, those stay that still apply, with their steps counted as they now are.
void Editor::adopt(const Selection& selection, StepCount steps, std::vector<TestEdit>& others) {
    draft_.sequence = written_out(splice_of(selection), width_, steps);
    tape_ = Tape(draft_.sequence);
    for (TestEdit& edit : others) {
        std::uint64_t removed = 0;
        bool applies = true;
        for (const std::size_t i : selection) {
            const TestEdit& made = edits_[i];
            applies = applies && !clash(made, edit);
            if (removes_steps(made) && made.end <= edit.begin) removed += made.end - made.begin;
        }
        edit.begin -= removed;
        edit.end = applies ? std::min(edit.end - removed, tape_.steps()) : 0;
    }
    std::erase_if(others, [](const TestEdit& edit) { return edit.begin >= edit.end; });
}

bool repays(double gain, std::uint64_t size, std::uint64_t work) {
    // A billion takes about a second, and should take off a twentieth.
    constexpr double work_for_all = 20e9;
    return gain > 0 && gain * work_for_all >= static_cast<double>(size) * static_cast<double>(work);
}

std::uint64_t run_editors(const PlaySettings& settings, const std::vector<Editor*>& editors, std::uint64_t budget) {
    std::uint64_t work = 0;
    while (work < budget && !settings.deadline.expired()) {
        const std::vector<Crew> crews = best_crews(editors, budget);
        if (crews.empty()) break;
        // Each crew compiles a simulator for its own goals, which should be a small part of its work.
        const std::uint64_t least = std::min(1000 * settings.step_cost(), (budget - work) / crews.size());
        const std::uint64_t share = std::max(least, std::ranges::max(crews, {}, &Crew::cost).cost);
        std::vector<std::uint64_t> done(crews.size());
        parallel_for(crews.size(), settings.jobs,
                     [&](std::size_t i) { done[i] = run_crew(crews[i].editors, settings, share, budget); });
        work = std::accumulate(done.begin(), done.end(), work + 1);
    }
    return work;
}

}  // namespace hilt
