#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "host/app/library/target_state.hpp"
#include "host/app/project/invocation.hpp"
#include "host/evidence/report/credit.hpp"
#include "host/evidence/report/totals.hpp"
#include "host/evidence/views/holes.hpp"
#include "host/model/coverage/recorder.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/cycle.hpp"
#include "host/model/vectors/traces.hpp"
#include "host/run/sources/test_list.hpp"

namespace hilt::v1 {
namespace {

Project project_with(const Design& design, const std::vector<std::string>& words) {
    const auto& state = Access::state(design);
    if (words.empty()) return state.project;
    const cli::Arguments arguments = cli::parse_arguments(options_of, words);
    const auto refusal = [](std::string_view option) {
        return misuse(fmt::format("a target cannot take the option '{}'", option), "give it to the design");
    };
    if (!arguments.project_file.empty()) throw refusal("project");
    for (const cli::Setting& setting : arguments.settings) {
        const cli::Option& option = *setting.option;
        // The design keeps proofs, which hold for one criterion, and the model.
        const bool is_designs = option.of_design || option.name == "criterion" || option.name == "model-timeout";
        if (is_designs && option.name != "bitstream") throw refusal(option.name);
    }
    std::vector<std::string> all = state.words;
    all.insert(std::ranges::find(all, "--"), words.begin(), words.end());
    return cli::load_invocation(options_of, all).project;
}

double share(std::uint64_t part, const Coverage& coverage) {
    const std::uint64_t total = coverage.covered + coverage.unreachable + coverage.unknown;
    return total == 0 ? 0 : static_cast<double>(part * 100) / static_cast<double>(total);
}

void list_some(std::ostream& stream, const std::vector<std::string>& lines) {
    constexpr std::size_t listed = 10;
    for (std::size_t i = 0; i < std::min(lines.size(), listed); ++i) stream << lines[i] << '\n';
    if (lines.size() > listed) stream << "and " << lines.size() - listed << " more\n";
}

/// A report of points and coverage alone. Nothing is judged, so every test earns it.
Report coverage_of(const std::vector<hilt::Test>& tests, const Design& shared, Bench& bench, const Project& project) {
    auto& state = Access::state(shared);
    const hilt::Design& design = state.design;
    Recorder recorder(design.table.points, project.criterion);
    if (project.criterion == Criterion::observable)
        recorder.is_observed = state.generator.observed(bench.with_checks(tests, model_of(shared)), project.jobs);
    Credit credit(bench.pipeline(), Probes::simulator);
    TestList source(tests);
    Device* const device = project.board.probes ? bench.device() : nullptr;
    bench.measure(source, {.device = device}, credit, std::bind_front(&Recorder::add, &recorder));
    if (device != nullptr && device->failure) return {};

    Report report{.target = device != nullptr ? device->target.info() : bench.simulators().measuring->info(),
                  .criterion = project.criterion,
                  .interface = design.interface,
                  .points = design.table.points,
                  .skipped = design.table.skipped,
                  .results = std::vector<TestResult>(tests.size()),
                  .evaluations = recorder.take()};
    for (const hilt::Test& test : tests)
        report.tests.push_back(first_steps(test, steps_before_opening_ends(test, design.interface)));
    const Pairs pairs = count_passing(report);
    Findings findings = state.proofs;
    Objectives holes = pairs.holes();
    std::erase_if(holes, [&](Objective hole) { return findings.contains(hole); });
    findings.merge(state.generator.explain(
        holes, {project.criterion, {project.seed, Deadline(Deadline::Seconds(project.timeout)), project.jobs}}));
    withdraw_proofs(report, findings);
    report.coverage = pairs.conclude(findings);
    bench.audit(pairs, findings);
    return report;
}

}  // namespace

Target::State::State(Design shared, Project own)
    : design(std::move(shared)),
      project(std::move(own)),
      options(session_options(project)),
      bench(Access::state(design).design, options) {
    bench.pipeline();
    if (bench.board() == nullptr) return;
    bench.board()->connect();
    warn_once(design, bench.board()->warnings());
}

void Target::State::check_board() {
    if (bench.device() == nullptr) return;
    if (const std::optional<Diagnostic> failure = std::exchange(bench.device()->failure, std::nullopt))
        throw hilt::Error(ExitStatus::tool_failed, *failure);
}

Target::Target(const Design& design, const std::vector<std::string>& words)
    : state_(guarded([&] { return std::make_shared<State>(design, project_with(design, words)); })) {}

std::string Target::kind() const {
    return state_->project.on_board ? "board" : state_->bench.pipeline().simulator().info().kind;
}

Response Target::run(const Test& test) const {
    return run(std::vector{test}).front();
}

std::vector<Response> Target::run(const std::vector<Test>& tests) const {
    std::vector<hilt::Test> suite;
    std::vector<std::vector<std::uint64_t>> starts;
    for (const Test& test : tests) {
        Spelled spelled = spelled_for(state_->design, test);
        suite.push_back(std::move(spelled.test));
        starts.push_back(std::move(spelled.starts));
    }
    auto outcomes = guarded([&] {
        std::vector<Bench::Response> all = state_->bench.respond(suite);
        state_->check_board();
        return all;
    });
    std::vector<Response> responses;
    responses.reserve(tests.size());
    for (std::size_t i = 0; i < tests.size(); ++i) {
        responses.push_back(Access::make<Response>(*this, tests[i], Spelled{std::move(suite[i]), std::move(starts[i])},
                                                   std::move(outcomes[i].outputs), std::move(outcomes[i].simulated)));
    }
    return responses;
}

Coverage Target::measure(const std::vector<Test>& tests) const {
    const Design& design = state_->design;
    const std::vector<hilt::Test> suite = internal_tests(design, tests);
    for (const hilt::Test& test : suite) {
        if (opens_with_reset(test, interface_of(design)) || !interface_of(design).has_stated_resets()) continue;
        warn_once(design, "no reset",
                  fmt::format("hilt: warning: test '{}' does not open with reset, so it earns no coverage", test.name));
    }
    const Report report = guarded([&] {
        Report measured = coverage_of(suite, design, state_->bench, state_->project);
        state_->check_board();
        return measured;
    });
    const Tally all = totals_of(report).objectives;
    Coverage coverage{all.covered, all.unreachable, all.unknown, {}, {}, report.target.kind};
    for (const Hole& hole : holes_of(report)) {
        coverage.holes.push_back(fmt::format("{}: {}: {}: {}", to_text(place_of(hole)), to_text(hole.status),
                                             subject_of(hole), hole.reason));
    }
    for (const Skipped& skipped : report.skipped) {
        coverage.skipped.push_back(fmt::format("{}: skipped: {}", to_text(skipped.place), skipped.reason));
    }
    return coverage;
}

const Test& Response::test() const {
    return state_->test;
}

Value Response::at(std::uint64_t step, std::string_view port) const {
    require_step(test(), step);
    const std::uint64_t sampled = state_->spelled.step_of(Access::state(test()).script, step);
    const Design& design = Access::state(state_->target).design;
    return value_of(output_named(interface_of(design), port), state_->outputs.at(sampled));
}

Value Response::last(std::string_view port) const {
    return at(test().steps() - 1, port);
}

double Coverage::covered_percent() const {
    return share(covered, *this);
}

double Coverage::closure_percent() const {
    return share(covered + unreachable, *this);
}

std::ostream& operator<<(std::ostream& stream, const Response& response) {
    return stream << fmt::format("test '{}' of {}", response.test().name(), counted(response.test().steps(), "step"));
}

std::ostream& operator<<(std::ostream& stream, const Coverage& coverage) {
    stream << fmt::format("{} covered on {}, {} unreachable, {} unknown\n", coverage.covered, coverage.measured_on,
                          coverage.unreachable, coverage.unknown);
    list_some(stream, coverage.holes);
    list_some(stream, coverage.skipped);
    return stream;
}

}  // namespace hilt::v1
