#include "host/app/jobs/bench.hpp"

#include <algorithm>
#include <tuple>

#include "hil/core/parallel.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "host/run/judge/judge.hpp"
#include "host/run/judge/kept_rows.hpp"
#include "host/run/sources/test_list.hpp"

namespace hilt {
namespace {

/// Puts a piece of what a target gave into the trace of its whole test.
void copy_piece(const PlayedBlock& played, const Block::Piece& piece, const Played& target, MaskedTrace& trace) {
    const std::size_t words = played.output_words();
    const Bits all = Bits::ones(trace.care.width());
    for (std::size_t step = 0; step < piece.steps; ++step) {
        for (std::size_t word = 0, i = (piece.begin + step) * words; word < words; ++word, ++i) {
            const std::uint64_t inherited = target.inherited_outputs.empty() ? 0 : target.inherited_outputs[i];
            trace.value.words(piece.first_step + step)[word] = target.outputs[i];
            trace.care.words(piece.first_step + step)[word] =
                all.words()[word] & ~played.predicted.unknown_outputs[i] & ~inherited;
        }
    }
}

}  // namespace

OracleKind oracle_for(std::span<const Test> tests, const Oracle* model) {
    const auto expects = [](const Test& test) {
        return std::ranges::any_of(test.rows, [](const Row& row) { return row.expected.care.any(); });
    };
    if (model != nullptr) return OracleKind::model;
    return std::ranges::any_of(tests, expects) ? OracleKind::vectors : OracleKind::recorded;
}

Bench::Bench(const Design& design, const SessionOptions& options) : design_(design), options_(options) {
    if (options.board) {
        board_ = open_board(design, *options.board, options.jobs, options.progress, options.note);
        device_.emplace(*board_);
    }
    simulators_ = in_background(options.jobs, [&] { return open_simulators(design, options.jobs, options.simulator); });
}

void Bench::check_builds() const {
    throw_if_failed(simulators_);
    if (board_) board_->check_build();
}

const Simulators& Bench::simulators() {
    if (!pipeline_) options_.progress("building the simulator");
    const Simulators& built = simulators_.get();
    if (options_.board && options_.board->probes && built.equivalence != Equivalence::proved) {
        throw tool_error(
            "unproved-probes"_name,
            "the probes were not proved to leave the design unchanged, so its responses could not be judged",
            "leave out --probes");
    }
    return built;
}

Pipeline& Bench::pipeline() {
    return pipeline_ ? *pipeline_ : pipeline_.emplace(design_, simulators(), options_.jobs);
}

void Bench::measure(Source& source, Plan plan, Credit& credit, const Credit::OnCredit& on_credit) {
    std::optional<Credit> of_device;
    if (options_.board && options_.board->probes) of_device.emplace(pipeline(), Probes::device);
    Credit& earning = of_device ? *of_device : credit;
    earning.on_credit = on_credit;
    earning.credits_repeats = options_.criterion == Criterion::observable;
    plan.probes = of_device ? Probes::device : Probes::simulator;
    plan.record = [&, before = plan.record](PlayedBlock& played) {
        if (before) before(played);
        credit.take(played);
        if (of_device) of_device->take(played);
    };
    pipeline().run(source, plan);
}

std::vector<Bench::Response> Bench::respond(std::span<const Test> tests,
                                            const std::function<void(const PlayedBlock&)>& on_block) {
    std::vector<Response> responses;
    responses.reserve(tests.size());
    const auto keep = [&](const PlayedBlock& played) {
        if (on_block) on_block(played);
        for (const Block::Piece& piece : played.block.pieces) {
            if (piece.begin + piece.steps > played.response().steps) {
                responses.resize(piece.test);
                return false;
            }
            if (piece.first_step == 0) {
                const Trace empty(design_.interface.output_width(),
                                  piece.ends_test ? piece.steps : tests[piece.test].steps());
                Response& response = responses.emplace_back(MaskedTrace{empty, empty});
                if (played.on_device) response.simulated = response.outputs;
            }
            copy_piece(played, piece, played.response(), responses.back().outputs);
            if (std::optional<MaskedTrace>& simulated = responses.back().simulated)
                copy_piece(played, piece, played.simulated, *simulated);
        }
        return true;
    };
    TestList source(tests);
    pipeline().run(source, {.device = device(), .reads_all = true, .judge = keep});
    return responses;
}

std::vector<Test> Bench::with_checks(std::span<const Test> tests, Oracle* model) {
    Report scratch{.oracle = oracle_for(tests, model), .interface = design_.interface};
    KeptRows rows(scratch, true);
    Judge judge(design_, model, scratch.oracle);
    judge.on_piece = std::bind_front(&KeptRows::add, &rows);
    judge.on_test = [](const Judged&) { return true; };
    TestList source(tests);
    pipeline().run(source, {.model = model, .judge = std::bind_front(&Judge::take, &judge)});
    rows.finish();
    return std::move(scratch.tests);
}

void Bench::audit(Pairs pairs, const Findings& findings, Credit::OnStep on_step) {
    const std::vector<Test> tests = random_tests(design_, 16, 100, 1);
    Credit credit(pipeline(), Probes::simulator);
    credit.on_credit = [&](PointId point, const Sighting& sighting, bool is_known) {
        // No evaluation of these tests is flipped, so none is observed.
        pairs.add(point, sighting, is_known && options_.criterion != Criterion::observable);
    };
    credit.on_credited_step = std::move(on_step);
    TestList source(tests);
    pipeline().run(source, {.probes = Probes::simulator, .record = std::bind_front(&Credit::take, &credit)});
    std::ignore = pairs.conclude(findings);
}

}  // namespace hilt
