// Each test runs on the unmodified design in Verilator, which gives the outputs, and beside it on the netlist, which
// says which bits are known and what each decision saw. The netlist takes nearly all the time, so up to 64 tests share
// each pass over its gates.

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <thread>
#include <vector>

#include <fmt/format.h>

#include "hil/core/target.hpp"
#include "host/check/checker/evidence.hpp"
#include "host/check/checker/simulation.hpp"
#include "host/check/checker/unknowns.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/value.hpp"
#include "sim/verilator/verilator_target.hpp"

namespace hilt::check {
namespace {

using Moment = std::pair<std::size_t, std::uint64_t>;  ///< A test and a step.

/// What the bundle says of single steps. Each is taken out once it has been looked at.
struct Claims {
    explicit Claims(Evidence& of) : evidence(of) {
        for (const Evaluated& row : evidence.evaluations) rows.emplace(Moment(row.test, row.step), &row);
        for (const Event& event : evidence.events) {
            if (!event.is_impossible) events.emplace(moment_of(*event.entry), &event);
        }
        // What a board or a waveform answered is not in the bundle, and a merged report's are confirmed in its runs.
        const bool can_repeat = evidence.runs.empty() && evidence.report.at("board").is_null();
        for (const Json& mismatch : evidence.report.at("mismatches")) {
            if (can_repeat && mismatch.at("source") != "waveform") mismatches.emplace(moment_of(mismatch), &mismatch);
        }
    }

    [[nodiscard]] Moment moment_of(const Json& entry) const {
        const auto test = evidence.test_numbers.find(entry.at("test"));
        return {test == evidence.test_numbers.end() ? evidence.tests.size() : test->second, entry.at("step")};
    }

    /// Rejects what lies in no step of any test.
    void finish() const {
        for (const auto& [moment, row] : rows) reject(*row, "the test has no such step");
        for (const auto& [moment, event] : events) reject(*event, "there is no such step");
        if (!mismatches.empty()) evidence.reject("a mismatch is in no step of any test");
    }

    void reject(const Evaluated& row, std::string_view why) const {
        evidence.reject({evidence.file("evaluations").string(), row.line},
                        fmt::format("this evaluation of `{}` in test '{}', step {} does not hold: {}",
                                    clipped(evidence.design->table.points[row.evaluation.point].text, 60),
                                    evidence.tests[row.test].name, row.step, why));
    }

    void reject(const Event& event, std::string_view why) const {
        evidence.reject(event.place, fmt::format("{} is said to happen in test {}, step {}, but {}", event.name,
                                                 event.entry->at("test").dump(), event.entry->at("step").dump(), why));
    }

    Evidence& evidence;
    std::multimap<Moment, const Evaluated*> rows;
    std::multimap<Moment, const Event*> events;
    std::multimap<Moment, const Json*> mismatches;
};

using ProbesByPoint = std::vector<std::vector<const Probe*>>;

/// One test, in one lane of the netlist's simulation.
class Replay {
public:
    /// The references must outlive it.
    Replay(Claims& claims, const ProbesByPoint& probes, std::size_t test, Simulation::Lane lane, Target& verilator)
        : claims_(claims),
          evidence_(claims.evidence),
          design_(*evidence_.design),
          interface_(design_.interface),
          netlist_(lane),
          verilator_(verilator),
          probes_(probes),
          now_(test, 0),
          has_failed_(evidence_.test_entries[test]->at("verdict") == "failed"),
          rounds_left_(interface_.opening_steps()) {
        netlist_.power_up();
        if (evidence_.tests[test].opens_with_reset && rounds_left_ != 0)
            opening_ = std::numeric_limits<std::uint64_t>::max();
    }

    /// Gives the netlist the inputs of the next step, and sets `has_moved` if they may be new. False if the test has
    /// ended.
    bool apply(bool& has_moved) {
        if (row_ < rows_.size() && repeated_ < rows_[row_].repeat) return true;
        do {
            ++row_;
            while (row_ >= rows_.size()) {
                if (!read_part()) return false;
            }
        } while (rows_[row_].repeat == 0);
        repeated_ = 0;
        inputs_ = rows_[row_].known_inputs();
        netlist_.apply(inputs_);
        has_moved = true;
        return true;
    }

    /// Once the netlist has settled.
    void examine() {
        const std::size_t words = words_for(interface_.output_width());
        const std::size_t at = (now_.second - first_step_) % block_steps;
        if (at == 0 && cutter_.next(block_)) verilator_.play(block_, nullptr, played_);
        compare(rows_[row_], repeated_ == 0 || now_.second == opening_,
                std::span(played_.outputs).subspan(at * words, words), now_);
        follow_rules(inputs_, now_.second);
        if (now_.second == 0 || now_ >= next_claim_) confirm(now_, last_.actual);
        ++repeated_;
        ++now_.second;
    }

    void finish() {
        netlist_.leave();
        settle_doubts(now_.first);
    }

private:
    static constexpr std::size_t block_steps = 4096;

    bool read_part() {
        const StoredTest& test = evidence_.tests[now_.first];
        if (parts_read_ == test.parts()) return false;
        const auto part = std::make_shared<const Rows>(test.part(parts_read_++, now_.first));
        now_.second = first_step_ = part->parts.front().first_step;
        rows_ = part->test(now_.first).rows;
        row_ = 0;
        cutter_ = Cutter(part, block_steps);
        return true;
    }

    /// A step that looks like the one before it in the same row counts as that did.
    void compare(const Row& row, bool is_first, std::span<const std::uint64_t> outputs, Moment now) {
        Replayed& result = evidence_.replayed[now_.first];
        if (!is_first && std::ranges::equal(outputs, last_.actual.words()) &&
            netlist_.reads(design_.netlist.outputs, last_.known)) {
            result.compared_bits += last_.compared_bits;
            if (last_.is_doubted) ++doubts_.back().steps;
            return;
        }
        last_ = {Bits::from_words(interface_.output_width(), outputs), netlist_.read(design_.netlist.outputs)};
        if (!last_.known.matches(last_.actual) && std::exchange(agrees_, false)) {
            evidence_.reject({evidence_.file("suite").string()},
                             fmt::format("the design and its netlist differ in test '{}', step {}",
                                         evidence_.tests[now.first].name, now.second));
        }
        const bool judges = row.origin != Origin::recorded;
        const Bits unknown = row.expected.care & ~last_.known.care;
        last_.is_doubted = judges && now.second >= opening_ && unknown.any();
        // Of a test that has failed, it only matters whether there is any.
        if (last_.is_doubted && has_failed_) doubts_.clear();
        if (last_.is_doubted) doubts_.push_back({now.second, 1, {row.expected.value, unknown}});
        // The first release counted no bit that it took a solver to know.
        const Bits compared =
            last_.is_doubted && evidence_.has_origins ? row.expected.care : row.expected.care ^ unknown;
        last_.compared_bits = judges ? compared.count() : 0;
        result.compared_bits += last_.compared_bits;
        compare(row.expected, {last_.actual, last_.known.care}, now.second, result);
    }

    void compare(const Masked& expected, const Masked& actual, std::uint64_t step, Replayed& result) const {
        const Bits compared = expected.care & actual.care;
        const Bits wrong = (expected.value ^ actual.value) & compared;
        if (!wrong.any()) return;
        for (const auto& [name, width, offset, is_signed] : interface_.outputs) {
            if (!result.mismatch.empty() || !wrong.slice(offset, width).any()) continue;
            result.mismatch = fmt::format("in step {}, '{}' is {} and {} is expected", step, name,
                                          to_text(actual.slice(offset, width)), to_text(expected.slice(offset, width)));
        }
    }

    /// A test fails if the solver gives up, so only one that has not failed needs it here.
    void settle_doubts(std::size_t test) {
        const std::vector<Doubt> doubts = std::exchange(doubts_, {});
        Replayed& result = evidence_.replayed[now_.first];
        if (doubts.empty() || !result.mismatch.empty()) return;
        if (has_failed_) {
            result.mismatch = "a value is expected of an unknown output";
        } else if (const std::optional<OutputBit> found = refute(design_.netlist, evidence_.tests[test], doubts)) {
            const auto port = std::prev(std::ranges::upper_bound(interface_.outputs, found->bit, {}, &Port::offset));
            result.mismatch =
                fmt::format("in step {}, '{}' can differ from the value that is expected, since it is unknown",
                            found->step, port->name);
        }
    }

    void follow_rules(const Masked& inputs, std::uint64_t step) {
        const bool is_opening = rounds_left_ != 0;
        for (const Reset& reset : interface_.resets) {
            if (is_opening && reset.is_stated &&
                (inputs.value[reset.offset] != reset.active_high || !inputs.care[reset.offset]))
                why_no_credit_ = "the test does not open with reset";
        }
        for (const auto [predicate, in_opening] : design_.assumptions) {
            if (why_no_credit_.empty() && (in_opening || !is_opening) &&
                !netlist_.holds(design_.netlist.predicates[predicate]))
                why_no_credit_ =
                    fmt::format("step {} breaks the assumption `{}`", step, design_.predicates[predicate].text);
        }
        if (is_opening) count_round(inputs.value, step);
    }

    /// A round of the opening is over once no clock has only rested in it.
    void count_round(const Bits& inputs, std::uint64_t step) {
        std::erase_if(yet_to_tick_, [&](std::size_t rest) { return !inputs[rest]; });
        if (!yet_to_tick_.empty()) return;
        yet_to_tick_ = rests_;
        if (--rounds_left_ == 0 && opening_ != 0) opening_ = step + 1;
    }

    void confirm(Moment now, const Bits& outputs) {
        const std::string_view no_credit = why_no_credit_;
        while (const auto row = claims_.rows.extract(now)) {
            const std::string_view fault = no_credit.empty() ? fault_of(*row.mapped()) : no_credit;
            if (!fault.empty()) claims_.reject(*row.mapped(), fault);
        }
        while (const auto event = claims_.events.extract(now)) {
            const bool happens =
                std::ranges::all_of(event.mapped()->lits, [&](Lit lit) { return netlist_.holds(lit); });
            if (!happens || !no_credit.empty())
                claims_.reject(*event.mapped(), happens ? no_credit : "it does not happen there");
        }
        while (const auto mismatch = claims_.mismatches.extract(now)) confirm_mismatch(*mismatch.mapped(), outputs);
        const auto next_in = [&](const auto& claims) {
            const auto next = claims.upper_bound(now);
            return next == claims.end() ? Moment(now.first + 1, 0) : next->first;
        };
        next_claim_ = std::min({next_in(claims_.rows), next_in(claims_.events), next_in(claims_.mismatches)});
    }

    [[nodiscard]] std::string_view fault_of(const Evaluated& row) const {
        const auto& [point, conditions, outcome] = row.evaluation;
        bool is_found = false;
        bool is_all_known = true;
        std::set<Evaluation> earlier;
        for (const Probe* probe : probes_[point]) {
            if (netlist_.holds(!probe->enable)) continue;
            const Masked seen = netlist_.read(probe->conditions);
            const bool is_executed = netlist_.holds(probe->enable);
            is_found = is_found || (is_executed && netlist_.holds(probe->outcome.is(outcome)) &&
                                    seen.matches(conditions) && (seen.care.all() || !row.can_pair));
            is_all_known = is_all_known && is_executed && seen.care.all();
            if (Evaluation other{point, seen.value, netlist_.holds(probe->outcome)}; other < row.evaluation)
                earlier.insert(std::move(other));
        }
        if (!is_found) return "the design does not surely execute it there with these values and this outcome";
        return is_all_known && earlier.size() != row.ordinal ? "it has another number among those of its step" : "";
    }

    void confirm_mismatch(const Json& mismatch, const Bits& outputs) const {
        const auto port = std::ranges::find(interface_.outputs, mismatch.at("port").get<std::string>(), &Port::name);
        if (port == interface_.outputs.end()) throw std::out_of_range("a mismatch is of no output");
        const Bits actual = outputs.slice(port->offset, port->width);
        const auto value = [&](const char* key) {
            return vectors::parse_value(mismatch.at(key).get<std::string>(), *port,
                                        {(evidence_.shown / "report.json").string()});
        };
        // Verilator may give an unknown bit either value.
        const Bits known = netlist_.read(design_.netlist.outputs).care.slice(port->offset, port->width);
        const Masked listed = value("actual");
        const Masked expected = value("expected");
        const bool is_wrong = listed.care.all() ? !expected.matches(actual) : (expected.care & ~listed.care).any();
        if (is_wrong && !(known & ~listed.care).any() && Masked{listed.value, known}.matches(actual)) return;
        evidence_.reject(fmt::format("the mismatch in test {}, step {} is not as listed: '{}' is {}",
                                     mismatch["test"].dump(), mismatch["step"].dump(), port->name, to_text(actual)));
    }

    Claims& claims_;
    Evidence& evidence_;
    const Design& design_;
    const Interface& interface_;
    Simulation::Lane netlist_;
    Target& verilator_;
    const ProbesByPoint& probes_;
    Moment now_;
    std::size_t parts_read_ = 0;
    std::uint64_t first_step_ = 0;  ///< Of the part in hand, which has the following.
    std::vector<Row> rows_;
    Cutter cutter_{nullptr, block_steps};
    Block block_;
    Played played_;
    std::size_t row_ = 0;
    std::uint64_t repeated_ = 0;  ///< The steps of that row so far.
    Masked inputs_;
    std::string why_no_credit_;  ///< For the rest of this test.
    bool agrees_ = true;         ///< So far in this test.
    bool has_failed_;            ///< This test, as the report says.
    Moment next_claim_;
    /// The steps of this test in which unknown outputs are not compared. It is endless until they are over.
    std::uint64_t opening_ = 0;
    std::uint64_t rounds_left_;
    std::vector<std::size_t> rests_ = interface_.rests();
    std::vector<std::size_t> yet_to_tick_ = rests_;  ///< The rest bits that have been 1 throughout this round.
    std::vector<Doubt> doubts_;
    struct {
        Bits actual;
        Masked known;
        std::uint64_t compared_bits = 0;
        bool is_doubted = false;
    } last_;  ///< The outputs of the latest step.
};

/// Each test in hand has a Verilated model of its own, with all the design's memories.
std::size_t tests_at_once(const Evidence& evidence) {
    constexpr double most_bits = 1U << 28U;
    double bits = 1;
    for (const LargeMemory& memory : large_memories_of(evidence.design->netlist).memories)
        bits += std::ldexp(static_cast<double>(memory.width), static_cast<int>(memory.index_width));
    return std::min(evidence.tests.size(), static_cast<std::size_t>(std::clamp(most_bits / bits, 1.0, 64.0)));
}

void replay_tests(Claims& claims, const Target& verilator) {
    const Evidence& evidence = claims.evidence;
    const Design& design = *evidence.design;
    ProbesByPoint probes(design.table.points.size());
    for (const Probe& probe : design.netlist.probes) probes[probe.point].push_back(&probe);
    Simulation netlist(design.netlist);
    std::vector<std::optional<Replay>> lanes(tests_at_once(evidence));
    std::vector<std::unique_ptr<Target>> targets(lanes.size());
    std::ranges::generate(targets, [&] { return verilator.twin(); });
    std::size_t next_test = 0;
    bool has_moved = true;
    // A lane whose test has ended takes the next. False if there is none.
    const auto apply = [&](std::size_t index) {
        std::optional<Replay>& lane = lanes[index];
        while (lane ? !lane->apply(has_moved) : next_test < evidence.tests.size()) {
            if (lane) {
                lane->finish();
                lane.reset();
            } else {
                lane.emplace(claims, probes, next_test++, Simulation::Lane(netlist, index), *targets[index]);
            }
        }
        return lane.has_value();
    };
    std::vector<std::size_t> busy(lanes.size());
    std::iota(busy.begin(), busy.end(), 0);
    for (;;) {
        std::erase_if(busy, std::not_fn(apply));
        if (busy.empty()) return;
        if (has_moved) netlist.settle();
        for (const std::size_t index : busy) lanes[index].value().examine();
        has_moved = has_moved && netlist.tick();
    }
}

}  // namespace

std::string replay(Evidence& evidence) {
    const Design& design = *evidence.design;
    Claims claims(evidence);
    evidence.replayed.resize(evidence.tests.size());
    if (!evidence.tests.empty()) {
        const std::unique_ptr<Target> verilator =
            open_verilator(design.for_simulation(Variant::plain), design.interface, std::nullopt,
                           std::max(std::thread::hardware_concurrency(), 1U));
        replay_tests(claims, *verilator);
    }
    claims.finish();
    const auto events = static_cast<std::size_t>(std::ranges::count(evidence.events, false, &Event::is_impossible));
    return fmt::format("simulation repeats {} of evaluations.csv{}", counted(evidence.evaluations.size(), "row"),
                       events == 0 ? "" : ", and " + counted(events, "sighting") + " of a class or property");
}

}  // namespace hilt::check
