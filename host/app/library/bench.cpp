#include "host/app/library/bench.hpp"

#include <tuple>
#include <utility>

#include "host/evidence/report/credit.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "host/model/coverage/recorder.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/run/pipeline/playback.hpp"

namespace hilt {
namespace {

/// The only place that chooses a simulator.
Rig open_simulator(const Design& design, const Project& project) {
    return open_rig(design, project.jobs, project.simulator);
}

/// The test with every bit checked that its caller may go on to read. What the opening steps show is left over from
/// the test before, and worth a restart of the FPGA only where the test itself expects a value.
Test fully_checked(const Test& test, MaskedTrace simulated, const Interface& interface) {
    if (opens_with_reset(test, interface)) {
        const MaskedTrace own = expected_of(test, interface.output_width());
        for (std::uint64_t step = 0; step < interface.opening_steps(); ++step)
            simulated.care.set(step, own.care.at(step));
    }
    return with_expected(test, simulated);
}

}  // namespace

Bench::Bench(const Design& design, Project project)
    : design_(design), project_(std::move(project)), predictor_(design), rig_(open_simulator(design, project_)) {
    if (!project_.on_board) return;
    if (project_.board.probes && rig_.equivalence != Equivalence::proved) {
        throw tool_error(
            "unproved-probes"_name,
            "the probes were not proved to leave the design unchanged, so its responses could not be judged",
            "leave out --probes");
    }
    history_.emplace(design_, project_.board.probes);
    connect();
}

void Bench::connect() {
    const Board board = load_board(project_.board.name);
    const UsbDevice device = choose_device(board, project_.board.serial);
    if (!image_) {
        BoardImage image = plan_board_image(design_, board, project_.board);
        image.built = build_bitstream(image.plan, project_.board);
        image_ = std::move(image);
    }
    board_ = std::make_unique<BoardTarget>(board_setup(device, *image_, project_.board, [](std::string_view) {}),
                                           image_->probes, [this](const Test& test) { return needs_power_up_(test); });
}

std::vector<Diagnostic> Bench::warnings() const {
    return image_ && image_->built ? image_->built->warnings : std::vector<Diagnostic>();
}

std::vector<Bench::Outcome> Bench::simulate(std::span<const Test> tests, const Meter::OnCredit& credit) {
    std::vector<Outcome> outcomes(tests.size());
    Meter meter(design_, predictor_, tests);
    meter.on_credit = credit;
    const auto keep = [&](std::size_t index, Trace actual, MaskedTrace predicted) {
        outcomes[index].outputs = {std::move(actual), std::move(predicted.care)};
    };
    Playback{design_, predictor_, rig_, project_.jobs}.respond(tests, credit ? &meter : nullptr, keep);
    return outcomes;
}

void Bench::replay_on_board(std::span<const Test> tests, std::span<Outcome> outcomes, const Meter::OnCredit& credit) {
    std::vector<History::Dependence> dependence;
    dependence.reserve(tests.size());
    history_->begin_suite();
    for (std::size_t index = 0; index < tests.size(); ++index) {
        dependence.push_back(history_->of(fully_checked(tests[index], outcomes[index].outputs, design_.interface)));
    }
    needs_power_up_ = [&](const Test& test) {
        return dependence[static_cast<std::size_t>(&test - tests.data())].needs_power_up;
    };

    Observer observer;
    if (credit) {
        Meter meter(design_, predictor_, tests);
        meter.on_credit = credit;
        meter.after_others = history_->after_others(dependence);
        observer.on_step = std::move(meter);
    }
    observer.on_response = [&](std::size_t index, Trace actual) {
        Outcome& outcome = outcomes[index];
        outcome.simulated = outcome.outputs;
        outcome.outputs.value = std::move(actual);
        if (dependence[index].needs_power_up) return;
        Trace& care = outcome.outputs.care;
        for (std::uint64_t step = 0; step < care.steps(); ++step) {
            care.set(step, care.at(step) & dependence[index].independent.at(step));
        }
    };
    if (!board_) connect();
    // The connection is kept only if the tests end well: otherwise it is in the middle of one.
    std::unique_ptr<BoardTarget> board = std::move(board_);
    board->run(tests, observer);
    board_ = std::move(board);
}

std::vector<Bench::Outcome> Bench::run(std::span<const Test> tests) {
    std::vector<Outcome> outcomes = simulate(tests, nullptr);
    if (project_.on_board) replay_on_board(tests, outcomes, nullptr);
    return outcomes;
}

Report Bench::measure(std::span<const Test> tests, Findings proofs) {
    Counter counter(design_.table.points, project_.criterion);
    Ledger ledger(design_.table.points, project_.criterion);
    const Meter::OnCredit keep = std::bind_front(&Ledger::add, &ledger);
    Report report{.target = rig_.measuring->info(), .points = design_.table.points, .skipped = design_.table.skipped};
    if (project_.on_board && project_.board.probes) {
        std::vector<Outcome> outcomes = simulate(tests, nullptr);
        replay_on_board(tests, outcomes, keep);
        report.target = board_->info();
    } else {
        simulate(tests, keep);
    }

    const Report measured{.criterion = project_.criterion,
                          .interface = design_.interface,
                          .points = report.points,
                          .tests = {tests.begin(), tests.end()},
                          .evaluations = ledger.take()};
    for (const auto& [point, sighting, is_known] : measured.evaluations) counter.add(point, sighting, is_known);
    Objectives holes = counter.holes();
    std::erase_if(holes, [&](Objective hole) { return proofs.contains(hole); });
    GeneratorOptions brief{project_.criterion,
                           {project_.seed, Deadline(Deadline::Seconds(project_.timeout)), project_.jobs}};
    brief.search.most_effort = 1;
    Findings findings = explain_holes(design_, holes, brief);
    findings.merge(proofs);
    withdraw_proofs(measured, findings);
    report.coverage = counter.conclude(findings);

    // Proofs are about the netlist. Random tests, which earn nothing, may show that the simulator reaches more.
    simulate(random_tests(design_, 16, 100, 1), std::bind_front(&Counter::add, &counter));
    std::ignore = counter.conclude(findings);
    return report;
}

}  // namespace hilt
