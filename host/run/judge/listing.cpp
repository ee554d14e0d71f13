#include "host/run/judge/listing.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "host/evidence/report/gaps.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/run/judge/failures.hpp"

namespace hilt {
namespace {

constexpr std::size_t most_shrunk = 5;

Error two_answers(const std::string& test) {
    return tool_error("model-unsteady"_name, fmt::format("the model gave two answers for test '{}'", test),
                      "make it depend on its inputs alone, and not on time, files or addresses");
}

}  // namespace

Listing::Listing(Pipeline& pipeline, Oracle* model, Report& report, bool keeps_all)
    : pipeline_(pipeline),
      model_(model),
      report_(report),
      judge_(pipeline.design(), model, report.oracle),
      rows_(report, keeps_all) {
    judge_.on_piece = std::bind_front(&KeptRows::add, &rows_);
    judge_.recall = std::bind_front(&KeptRows::latest, &rows_);
    judge_.on_test = [this](Judged& judged) {
        end_test(judged);
        return true;
    };
}

bool Listing::take(const PlayedBlock& played) {
    count_withheld(played);
    return judge_.take(played);
}

void Listing::count_withheld(const PlayedBlock& played) {
    const std::vector<std::size_t>& all = played.modelled.withheld;
    for (std::size_t index = 0; index < played.block.pieces.size() && !all.empty(); ++index) {
        played.for_each_stretch(index, [&](std::size_t begin, std::size_t end, const Rows::Label& label, bool is_open) {
            for (auto at = std::ranges::lower_bound(all, begin); is_open && at != all.end() && *at < end; ++at)
                note_withheld(played, played.block.pieces[index], *at, label.origin == Origin::recorded);
        });
    }
}

void Listing::note_withheld(const PlayedBlock& played, const Block::Piece& piece, std::size_t at, bool is_recorded) {
    const std::uint64_t step = piece.first_step + at - piece.begin;
    if (withheld_steps_++ == 0)
        first_withheld_ = fmt::format("test {}, step {}", played.block.rows->name(piece.test), step);
    Withheld& own = withheld_[piece.test];
    const bool follows_another = std::exchange(own.latest, step) == step - 1;
    const bool is_other_edge = !follows_another && !report_.interface.has_plain_clock();
    const bool has_values = !is_recorded && !played.block.care.empty() &&
                            bits_at(played.block.care, played.block.rows->output_width, at).any();
    if (!is_other_edge && !has_values) own.unjudged = step;
}

bool Listing::is_judged_in_part(const Judged& judged) const {
    if (needs == Needs::any_step) return false;
    if (judged.sampled_from) return true;
    const auto own = withheld_.find(judged.test);
    if (own == withheld_.end() || !own->second.unjudged) return false;
    return needs == Needs::every_step || own->second.unjudged == judged.steps - 1;
}

void Listing::warn_of_withheld() {
    if (withheld_steps_ == 0) return;
    report_.cut_short.insert(cuts::model);
    report_.warnings.push_back(warning_of(
        "model-skips-steps"_name, {},
        fmt::format("the model takes whole cycles, so it judged no step without an active edge, and none after inputs "
                    "had acted between edges; first in {}, and {} in all",
                    first_withheld_, counted(withheld_steps_, "step")),
        "a clocked model judges every step: let step() take 'const hilt::ClockedInputs& in', and update the state "
        "under 'if (in.CLOCK.rises)'"));
}

void Listing::end_test(Judged& judged) {
    const std::string& name = report_.tests.back().name;
    TestResult& result = report_.results.back();
    result.has_finished = judged.has_finished;
    result.has_failed = judged.has_failed();
    if (!result.has_failed && is_judged_in_part(judged)) {
        judged.verdict.checked_bits = 0;
        ++tests_judged_in_part_;
    }
    withheld_.erase(judged.test);
    report_.checked_bits += result.checked_bits = judged.verdict.checked_bits;
    compared_bits += judged.compared_bits;
    matches_simulation = matches_simulation && judged.matches_simulation;
    if (judged.uncompared_bits != 0 && report_.uncompared_bits == 0) {
        const auto [step, bit] = judged.first_uncompared;
        const auto port = std::ranges::upper_bound(report_.interface.outputs, bit, {}, &Port::offset);
        first_uncompared_ = fmt::format("'{}' in test {}, step {}", std::prev(port)->name, name, step);
    }
    report_.uncompared_bits += judged.uncompared_bits;
    if (judged.sampled_from && !std::exchange(has_warned_of_sampling_, true)) {
        report_.warnings.push_back(
            warning_of("unknown-inputs"_name, {},
                       fmt::format("with over six unknown input bits in a test, the model can fail a step and cannot "
                                   "pass one; first in test {}, from step {} on",
                                   name, *judged.sampled_from),
                       "give those inputs values, even if nothing uses them"));
    }
    if (judged.has_failed()) add_failure(judged);
}

void Listing::add_failure(Judged& judged) {
    Failure& failure =
        report_.failures.emplace_back(Failure{std::move(judged.verdict.mismatches), judged.verdict.mismatch_count});
    Test test = rows_.latest(failure.mismatches.back().step + 1);
    for (Mismatch& mismatch : failure.mismatches) {
        if (mismatch.source == "model") mismatch.rule = judge_.model().rule_at(test, mismatch.step);
    }
    const auto first = std::ranges::find(failure.mismatches, "model", &Mismatch::source);
    if (first != failure.mismatches.end() && !first->unknown.any() && !test.has_unknown_inputs()) {
        const Port& port = port_of(*first, report_.interface);
        if (judge_.model().expect(test).at(first->step).slice(port.offset, port.width).matches(first->actual))
            throw two_answers(test.name);
    }
    if (failed_.size() >= most_shrunk) judged.pieces.clear();
    failed_.push_back({report_.tests.size() - 1, std::move(test), std::move(judged)});
}

void Listing::add(const Unlisted& others) {
    report_.checked_bits += others.checked_bits;
    compared_bits += others.compared_bits;
    add_checked_outputs(report_, others.checked_outputs);
    std::set<std::string> have_failed;
    for (const Failure& failure : report_.failures) have_failed.insert(failure.mismatches.front().test);
    for (const std::vector<PlayedBlock>& pieces : others.failed) {
        const auto rows = std::make_shared<Rows>(*pieces.front().block.rows);
        std::string name = rows->name(pieces.front().block.pieces.front().test);
        if (have_failed.contains(name)) continue;
        while (std::ranges::find(report_.tests, name, &Test::name) != report_.tests.end()) name += ".first";
        rows->name_of = [name](std::size_t) { return name; };
        for (PlayedBlock piece : pieces) {
            piece.block.rows = rows;
            piece.solved = piece.differing = {};
            if (model_ != nullptr && piece.modelled.care.empty()) model_->answer(piece.block, piece.modelled);
            take(piece);
        }
    }
}

void Listing::warn_of_uncompared() {
    const std::uint64_t bits = report_.uncompared_bits;
    if (bits == 0) return;
    report_.warnings.push_back(warning_of(
        "not-compared"_name, {},
        fmt::format("the vector file expects a value where the design gives x, first for {}; {} not compared",
                    first_uncompared_, bits == 1 ? "1 bit was" : fmt::format("{} bits were", bits)),
        "unknown outputs are not compared in the opening, nor with recorded values; write x to leave them unchecked"));
}

void Listing::finish() {
    rows_.finish();
    warn_of_uncompared();
    warn_of_withheld();
    if (tests_judged_in_part_ != 0) {
        report_.warnings.push_back(warning_of(
            "judged-in-part"_name, {},
            fmt::format("the model judged only a part of {}, which is no pass", counted(tests_judged_in_part_, "test")),
            "the other warnings say which steps it could not judge, and how it can"));
    }
    add_checked_outputs(report_, judge_.checked_outputs());
    if (report_.oracle == OracleKind::vectors && !judge_.has_seen_values()) report_.oracle = OracleKind::recorded;
    for (std::size_t i = 0; i < failed_.size(); ++i) {
        auto& [index, test, judged] = failed_[i];
        if (i < most_shrunk) shrink_failure(report_.failures[i], test, judged, pipeline_, model_);
        // Whatever explains a failure needs its rows in memory.
        if (report_.tests[index].steps() < test.steps()) report_.tests[index] = std::move(test);
    }
}

}  // namespace hilt
