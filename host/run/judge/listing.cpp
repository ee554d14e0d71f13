#include "host/run/judge/listing.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/evidence/report/gaps.hpp"
#include "host/model/text/terminal.hpp"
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
    for (const std::size_t at : played.modelled.withheld) {
        const Block::Piece& piece = played.block.piece_at(at);
        const auto index = static_cast<std::size_t>(&piece - played.block.pieces.data());
        if (at - piece.begin < played.opening_steps[index] || withheld_steps_++ != 0) continue;
        first_withheld_ =
            fmt::format("test {}, step {}", played.block.rows->name(piece.test), piece.first_step + at - piece.begin);
    }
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
