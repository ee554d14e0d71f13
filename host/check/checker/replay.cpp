// Each test runs on the unmodified design in Verilator, which gives the outputs, and beside it on the netlist, which
// says which bits are known and what each decision saw.

#include <algorithm>
#include <limits>
#include <set>
#include <thread>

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

class Replay {
public:
    explicit Replay(Evidence& evidence)
        : evidence_(evidence),
          design_(*evidence.design),
          interface_(design_.interface),
          netlist_(design_.netlist),
          probes_(design_.table.points.size()) {
        for (const Probe& probe : design_.netlist.probes) probes_[probe.point].push_back(&probe);
        for (const Evaluated& row : evidence.evaluations) rows_.emplace(Moment(row.test, row.step), &row);
        for (const Event& event : evidence.events) {
            if (!event.is_impossible) events_.emplace(moment_of(*event.entry), &event);
        }
        // What a board or a waveform answered is not in the bundle, and a merged report's are confirmed in its runs.
        const bool can_repeat = evidence.runs.empty() && evidence.report.at("board").is_null();
        for (const Json& mismatch : evidence.report.at("mismatches")) {
            if (can_repeat && mismatch.at("source") != "waveform") mismatches_.emplace(moment_of(mismatch), &mismatch);
        }
    }

    void run(std::size_t index, Target& verilator) {
        evidence_.replayed.emplace_back();
        netlist_.power_up();
        why_no_credit_.clear();
        agrees_ = true;
        const StoredTest& test = evidence_.tests[index];
        rounds_left_ = interface_.opening_steps();
        yet_to_tick_ = rests_;
        opening_ = test.opens_with_reset && rounds_left_ != 0 ? std::numeric_limits<std::uint64_t>::max() : 0;
        has_failed_ = evidence_.test_entries[index]->at("verdict") == "failed";
        for (std::size_t part = 0; part < test.parts(); ++part)
            run(std::make_shared<const Rows>(test.part(part, index)), verilator);
        settle_doubts(index);
    }

    /// Rejects what lies in no step of any test.
    void finish() {
        for (const auto& [moment, row] : rows_) reject(*row, "the test has no such step");
        for (const auto& [moment, event] : events_) reject(*event, "there is no such step");
        if (!mismatches_.empty()) evidence_.reject("a mismatch is in no step of any test");
    }

private:
    void run(const std::shared_ptr<const Rows>& rows, Target& verilator) {
        constexpr std::size_t block_steps = 4096;
        const std::size_t words = words_for(interface_.output_width());
        const Rows::Part& part = rows->parts.front();
        Cutter cutter(rows, block_steps);
        Block block;
        Played played;
        Moment now{part.test, part.first_step};
        for (const Row& row : rows->test(part.test).rows) {
            const Masked inputs = row.known_inputs();
            netlist_.apply(inputs);
            bool has_moved = true;
            for (std::uint64_t i = 0; i < row.repeat; ++i, ++now.second) {
                const std::size_t at = (now.second - part.first_step) % block_steps;
                if (at == 0 && cutter.next(block)) verilator.play(block, nullptr, played);
                if (has_moved) netlist_.settle();
                compare(row, i == 0 || now.second == opening_, std::span(played.outputs).subspan(at * words, words),
                        now);
                follow_rules(inputs, now.second);
                if (now.second == 0 || now >= next_claim_) confirm(now, last_.actual);
                has_moved = has_moved && netlist_.tick();
            }
        }
    }

    [[nodiscard]] Moment moment_of(const Json& entry) const {
        const auto test = evidence_.test_numbers.find(entry.at("test"));
        return {test == evidence_.test_numbers.end() ? evidence_.tests.size() : test->second, entry.at("step")};
    }

    /// A step that looks like the one before it in the same row counts as that did.
    void compare(const Row& row, bool is_first, std::span<const std::uint64_t> outputs, Moment now) {
        Replayed& result = evidence_.replayed.back();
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
        Replayed& result = evidence_.replayed.back();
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
        while (const auto row = rows_.extract(now)) {
            const std::string_view fault = no_credit.empty() ? fault_of(*row.mapped()) : no_credit;
            if (!fault.empty()) reject(*row.mapped(), fault);
        }
        while (const auto event = events_.extract(now)) {
            const bool happens =
                std::ranges::all_of(event.mapped()->lits, [&](Lit lit) { return netlist_.holds(lit); });
            if (!happens || !no_credit.empty())
                reject(*event.mapped(), happens ? no_credit : "it does not happen there");
        }
        while (const auto mismatch = mismatches_.extract(now)) confirm_mismatch(*mismatch.mapped(), outputs);
        const auto next_in = [&](const auto& claims) {
            const auto next = claims.upper_bound(now);
            return next == claims.end() ? Moment(now.first + 1, 0) : next->first;
        };
        next_claim_ = std::min({next_in(rows_), next_in(events_), next_in(mismatches_)});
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

    void reject(const Evaluated& row, std::string_view why) const {
        evidence_.reject({evidence_.file("evaluations").string(), row.line},
                         fmt::format("this evaluation of `{}` in test '{}', step {} does not hold: {}",
                                     clipped(design_.table.points[row.evaluation.point].text, 60),
                                     evidence_.tests[row.test].name, row.step, why));
    }

    void reject(const Event& event, std::string_view why) const {
        evidence_.reject(event.place, fmt::format("{} is said to happen in test {}, step {}, but {}", event.name,
                                                  event.entry->at("test").dump(), event.entry->at("step").dump(), why));
    }

    Evidence& evidence_;
    const Design& design_;
    const Interface& interface_;
    Simulation netlist_;
    std::vector<std::vector<const Probe*>> probes_;  ///< By point.
    std::multimap<Moment, const Evaluated*> rows_;
    std::multimap<Moment, const Event*> events_;
    std::multimap<Moment, const Json*> mismatches_;
    std::string why_no_credit_;  ///< For the rest of this test.
    bool agrees_ = true;         ///< So far in this test.
    bool has_failed_ = false;    ///< This test, as the report says.
    Moment next_claim_;
    /// The steps of this test in which unknown outputs are not compared. It is endless until they are over.
    std::uint64_t opening_ = 0;
    std::uint64_t rounds_left_ = 0;
    std::vector<std::size_t> rests_ = interface_.rests();
    std::vector<std::size_t> yet_to_tick_;  ///< The rest bits that have been 1 throughout this round.
    std::vector<Doubt> doubts_;
    struct {
        Bits actual;
        Masked known;
        std::uint64_t compared_bits = 0;
        bool is_doubted = false;
    } last_;  ///< The outputs of the latest step.
};

}  // namespace

std::string replay(Evidence& evidence) {
    const Design& design = *evidence.design;
    Replay player(evidence);
    if (!evidence.tests.empty()) {
        const std::unique_ptr<Target> verilator =
            open_verilator(design.for_simulation(Variant::plain), design.interface, std::nullopt,
                           std::max(std::thread::hardware_concurrency(), 1U));
        for (std::size_t test = 0; test < evidence.tests.size(); ++test) player.run(test, *verilator);
    }
    player.finish();
    const auto events = static_cast<std::size_t>(std::ranges::count(evidence.events, false, &Event::is_impossible));
    return fmt::format("simulation repeats {} of evaluations.csv{}", counted(evidence.evaluations.size(), "row"),
                       events == 0 ? "" : ", and " + counted(events, "sighting") + " of a class or property");
}

}  // namespace hilt::check
