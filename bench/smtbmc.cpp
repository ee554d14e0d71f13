// Times the search beside yosys-smtbmc on the same goals: each branch, and each half of a masking pair, that the search
// reached. The goals that it proved impossible are left out, since a bounded search would never be done with them.
//
// usage: build/bin/hilt-bench-smtbmc SOLVER SECONDS DESIGN... [OPTION...]    the options are those of `hilt mcdc`

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <span>

#include <fmt/format.h>

#include "hil/core/tools.hpp"
#include "host/app/project/invocation.hpp"
#include "host/frontend/load.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "host/generate/mcdc/problem.hpp"

using namespace hilt;

namespace {

template <typename Work>
double seconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return Deadline::Seconds(std::chrono::steady_clock::now() - start).count();
}

Circuit reached_goals(const Design& design, const Findings& findings) {
    Problem problem(design);
    std::set<Lit> goals;
    for (const Objective objective : objectives_of(design.table.points)) {
        const auto ways = problem.ways(objective, [](Goal goal) { return goal.surely; });
        // Of two ways to pair a condition, one may be impossible.
        if (!findings.contains(objective) && ways.size() == 1) goals.insert(ways[0].begin(), ways[0].end());
    }
    return cone_of(problem.aig(), Word(goals.begin(), goals.end()));
}

/// A module for Yosys with a `cover` for each output.
std::string with_covers(const Circuit& circuit) {
    const Aig& aig = circuit.aig;
    const auto name = [](Lit lit) { return fmt::format("{}n{}", lit.negated() ? "!" : "", lit.node()); };
    std::string text = fmt::format("module goals(input clk, input [{}:0] in);\nwire n0 = 0;\n", aig.inputs().size());
    for (std::uint32_t i = 1; i < aig.size(); ++i) {
        const Aig::Node& node = aig.node(Lit::of(i));
        if (node.kind == Aig::Kind::input) text += fmt::format("wire n{} = in[{}];\n", i, node.index);
        if (node.kind == Aig::Kind::latch)
            text += fmt::format("reg n{} = {:d};\n", i, aig.latches()[node.index].initial);
        if (node.kind == Aig::Kind::gate)
            text += fmt::format("wire n{} = {} & {};\n", i, name(node.left), name(node.right));
    }
    for (const Aig::Latch& latch : aig.latches())
        text += fmt::format("always @(posedge clk) {} <= {};\n", name(latch.value), name(latch.next));
    for (const Lit goal : circuit.outputs) text += fmt::format("always @* cover({});\n", name(goal));
    return text + "endmodule\n";
}

int compare(const std::string& solver, double limit, const Project& project) {
    const Design design = load_design(project.design);
    Generated generated;
    const double ours = seconds_of([&] {
        generated = generate_mcdc(design, {.search = {project.seed, Deadline(Deadline::Seconds(limit)), project.jobs}});
    });
    std::uint64_t steps = 0;
    for (const Test& test : generated.tests) steps += test.steps();
    const Circuit goals = reached_goals(design, generated.findings);
    fmt::println("hilt: {} goals in {:.2f} s, compaction included; a suite of {} steps", goals.outputs.size(), ours,
                 steps);
    std::fflush(stdout);

    const ScratchFolder folder;
    write_file(folder.path() / "goals.v", with_covers(goals));
    Command command = tool_command(
        Tool::yosys,
        {"-q", "-p", "read_verilog -formal goals.v; prep -top goals; async2sync; dffunmap; write_smt2 goals.smt2"},
        folder.path());
    ProcessResult result = run_process(command);
    command = {{"python3", fs::path(command.arguments.front()).replace_filename("yosys-smtbmc"), "-s", solver, "-c",
                "--unroll", "--logic", "QF_BV", "--noprogress", "-t", "1000000", "goals.smt2"},
               folder.path()};
    const double theirs = seconds_of([&] {
        if (result.ok()) result = run_process(command, Deadline(Deadline::Seconds(limit)));
    });
    if (!result.ok() && !result.expired)
        throw tool_error("tool-failed"_name, "the baseline failed", "is the solver on PATH?", result.output);
    std::size_t reached = 0;
    for (std::size_t at = 0; (at = result.output.find("Reached cover", at)) != std::string::npos; ++at) ++reached;
    fmt::println("yosys-smtbmc with {}: {} goals in {:.1f} s{}", solver, reached, theirs,
                 result.expired ? ", stopped" : "");
    fmt::println("ratio: {}{:.0f}", result.expired ? "over " : "", theirs / ours);
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    const std::span<char*> words(argv, static_cast<std::size_t>(argc));
    const double limit = words.size() < 4 ? 0 : std::strtod(words[2], nullptr);
    if (limit <= 0) {
        fmt::println(stderr, "usage: hilt-bench-smtbmc SOLVER SECONDS DESIGN... [OPTION...]");
        return 2;
    }
    try {
        return compare(words[1], limit,
                       cli::load_invocation(cli::Verb::mcdc, {words.begin() + 3, words.end()}).project);
    } catch (const Error& error) {
        fmt::println(stderr, "{}", error.what());
        return static_cast<int>(error.status());
    }
}
