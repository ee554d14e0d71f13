// A queue that only a protocol can fill needs the same rare sequence dozens of times, and nothing new happens on the
// way. So each of the heights keeps the state that holds its record, and runs go on from there: at random, or by
// repeating the steps that set the record. The states on the way stay here, and the frontier gets only the summits.

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <ranges>
#include <set>

#include "host/engine/search/heights.hpp"
#include "host/engine/search/legaliser.hpp"
#include "host/engine/search/run_lengths.hpp"
#include "host/engine/search/techniques.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t sample_interval = 8;
constexpr std::uint64_t shortest_run = 64;
constexpr std::size_t most_bytes = 200'000'000;

/// A state on the way up.
struct Ledge {
    StateId base = 0;
    std::optional<std::size_t> below;  ///< The ledge from which `path` starts, if not from the base.
    Sequence path;
    Bits latches;
    Bits inputs;
};

struct Record {
    std::uint64_t height = 0;
    std::optional<std::size_t> ledge;
    std::uint64_t failures = 0;         ///< Runs from it since the height was first reached.
    std::uint64_t failures_before = 0;  ///< Those that came before this ledge.

    [[nodiscard]] bool is_stale() const { return failures >= failures_before + 8; }
};

class Climb {
public:
    Climb(Frontier& frontier, const InputShape& shape, Random& random)
        : frontier_(frontier),
          shape_(shape),
          random_(random),
          wanted_(frontier.wanted()),
          simulator_(frontier.aig(), wanted_),
          heights_(simulator_, wanted_),
          records_(heights_.size()) {
        if (!shape.rules.empty()) legaliser_.emplace(frontier.aig(), shape.interface.input_width(), shape.rules);
    }

    [[nodiscard]] bool can_go_on() const { return !records_.empty() && !wanted_.empty() && bytes_ < most_bytes; }

    enum class Gain : std::uint8_t { little, near_a_goal, goal };

    /// One run in each lane.
    Gain run(std::uint64_t length, const Deadline& deadline) {
        std::vector<std::size_t> starts;
        std::vector<Sequence> sequences;
        std::vector<Legaliser::Start> from;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            starts.push_back(pick_start());
            const Ledge& ledge = ledges_[starts.back()];
            sequences.push_back(steps_from(ledge, length));
            simulator_.set_state(lane, ledge.latches);
            if (legaliser_) from.push_back({ledge.latches, ledge.inputs});
        }
        if (legaliser_) legaliser_->mend(from, sequences, random_);

        std::map<std::size_t, Ledge> risen;
        std::vector<Ledge> hits;
        bool has_neared = false;
        Player player(simulator_, sequences);
        const auto here = [&](Lanes lanes) {
            const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
            const Ledge& start = ledges_[starts[lane]];
            return Ledge{start.base, starts[lane], sequences[lane].slice(0, player.step()), simulator_.state(lane),
                         player.inputs(lane)};
        };
        // In a long run a free counter would set a record at each look.
        const std::uint64_t interval = std::max(sample_interval, length / 64);
        for (Lanes active = player.next(); active != 0; active = player.next()) {
            std::erase_if(wanted_, [&](Lit goal) {
                const Lanes lanes = simulator_[goal] & active;
                if (lanes != 0) hits.push_back(here(lanes));
                return lanes != 0;
            });
            if (player.step() % interval != 0) continue;
            if (deadline.expired()) break;
            for (std::size_t i = 0; i < records_.size(); ++i) {
                const Heights::Peak peak = heights_.look(i, player.step() == 0 ? 0 : active);
                Record& record = records_[i];
                // An equal takes over in time, since the holder may be a dead end.
                const bool takes_over = peak.height == record.height && record.is_stale() && !risen.contains(i);
                if (peak.lanes == 0 || (peak.height <= record.height && !takes_over)) continue;
                if (!takes_over) record = {peak.height};
                has_neared = has_neared || (!takes_over && i < heights_.near());
                risen[i] = here(peak.lanes);
            }
        }
        for (auto& [index, ledge] : risen) {
            records_[index].ledge = ledges_.size();
            records_[index].failures_before = records_[index].failures;
            bytes_ += (ledge.latches.width() / 8) + (ledge.path.holds().size() * (64 + (ledge.inputs.width() / 8)));
            ledges_.push_back(std::move(ledge));
        }
        for (const Ledge& hit : hits) hand_over(hit, deadline);
        if (!hits.empty()) return Gain::goal;
        return has_neared ? Gain::near_a_goal : Gain::little;
    }

    /// Gives the frontier the states of the records that were set here, and that have been tried least.
    void finish() {
        constexpr std::size_t most = 16;
        std::ranges::stable_sort(records_, {}, &Record::failures);
        std::set<Bits> given;
        for (const Record& record : records_) {
            if (!record.ledge) continue;
            const Ledge& ledge = ledges_[*record.ledge];
            if (given.size() == most || !given.insert(ledge.latches).second) continue;
            frontier_.keep(ledge.base, way_to(ledge), ledge.inputs);
        }
    }

private:
    std::size_t any_base() {
        const StateId id = random_.below(frontier_.states().size());
        const ReachedState& state = frontier_.states()[id];
        const auto [entry, is_new] = bases_.try_emplace(id, ledges_.size());
        if (is_new) ledges_.push_back({.base = id, .latches = state.latches, .inputs = state.inputs});
        return entry->second;
    }

    std::size_t pick_start() {
        const std::size_t choice = heights_.near() == 0 || random_.one_in(3) ? records_.size() : heights_.near();
        Record* record = &records_[random_.below(choice)];
        for (int rivals = random_.one_in(2) ? 1 : 6; rivals > 0; --rivals) {
            Record& rival = records_[random_.below(choice)];
            if (rival.failures < record->failures) record = &rival;
        }
        ++record->failures;
        if (!record->ledge || random_.one_in(8)) return any_base();
        std::size_t ledge = *record->ledge;
        while (random_.one_in(4)) ledge = ledges_[ledge].below.value_or(ledge);
        return ledge;
    }

    Sequence steps_from(const Ledge& ledge, std::uint64_t length) {
        const Sequence* last = ledge.below ? &ledge.path : &frontier_.states()[ledge.base].path;
        if (last->steps() == 0 || !random_.one_in(3)) return random_sequence(shape_, ledge.inputs, length, random_);
        const std::uint64_t tail = random_.one_in(2) ? last->steps() : random_.any_scale(last->steps());
        const Sequence loop = last->slice(last->steps() - tail, last->steps());
        Sequence steps;
        if (loop.holds().size() == 1) steps.append(loop.holds().front().inputs, length);
        while (steps.steps() < length) steps.append(loop);
        return steps.slice(0, length);
    }

    /// From its base.
    [[nodiscard]] Sequence way_to(const Ledge& ledge) const {
        std::vector<const Ledge*> chain;
        for (const Ledge* at = &ledge; at->below; at = &ledges_[*at->below]) chain.push_back(at);
        Sequence way;
        for (const Ledge* at : std::views::reverse(chain)) way.append(at->path);
        return way;
    }

    void hand_over(const Ledge& hit, const Deadline& deadline) {
        Sequence way = way_to(hit);
        way.append(hit.inputs);
        frontier_.play(std::span(&hit.base, 1), std::span(&way, 1), deadline);
    }

    Frontier& frontier_;
    const InputShape& shape_;
    Random& random_;
    Word wanted_;
    Simulator simulator_;
    Heights heights_;
    std::optional<Legaliser> legaliser_;
    std::vector<Record> records_;
    std::vector<Ledge> ledges_;
    std::size_t bytes_ = 0;                 ///< About what they take.
    std::map<StateId, std::size_t> bases_;  ///< Their ledges.
};

}  // namespace

void climb(Frontier& frontier, const Round& round, const InputShape& shape, Random& random) {
    Climb climb(frontier, shape, random);
    RunLengths lengths(frontier, round.effort, shortest_run, 1024);
    for (std::uint64_t idle = 0; idle < lengths.patience() && climb.can_go_on() && !round.deadline.expired();) {
        const std::uint64_t length = lengths.next();
        const Climb::Gain gain = climb.run(length, round.deadline);
        idle = gain == Climb::Gain::goal ? 0 : idle + (gain == Climb::Gain::little ? length : length / 4);
    }
    if (!round.deadline.expired()) climb.finish();
}

}  // namespace hilt
