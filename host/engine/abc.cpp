#include "host/engine/abc.hpp"

#include <sstream>
#include <string>

#include <fmt/format.h>

#include "hil/core/error.hpp"
#include "hil/core/tools.hpp"
#include "host/engine/aiger.hpp"

namespace hilt {
namespace {

/// Runs a script that reads `in.aig` and writes `out.aig`, and returns what it wrote, followed by any `out.pla`.
std::optional<std::string> run_abc(const Circuit& circuit, const std::string& script, const Deadline& deadline) {
    if (deadline.expired()) return std::nullopt;
    const ScratchFolder folder;
    write_file(folder.path() / "in.aig", to_aiger(circuit));
    const ProcessResult result = run_process(tool_command(Tool::abc, {"-s", "-q", script}, folder.path()), deadline);
    if (result.expired) return std::nullopt;
    if (!result.ok() || !fs::exists(folder.path() / "out.aig")) {
        throw tool_error(fmt::format("ABC failed on '{}'", script), "run 'hilt doctor' to check the tools",
                         result.output);
    }
    const fs::path table = folder.path() / "out.pla";
    return read_file(folder.path() / "out.aig") + (fs::exists(table) ? "\n" + read_file(table) : "");
}

Answer answer_in(std::istream& status) {
    std::string line;
    std::getline(status, line);
    if (line.starts_with("snl_SAT")) return Answer::yes;
    return line.starts_with("snl_UNSAT") ? Answer::no : Answer::unknown;
}

}  // namespace

std::optional<Circuit> sweep_by_induction(const Circuit& circuit, int depth, const Deadline& deadline) {
    if (circuit.aig.latches().empty()) return circuit;
    const std::string script = fmt::format("read_aiger in.aig; &get; &scorr -C 1000 -F {}; &w out.aig", depth);
    const std::optional<std::string> bytes = run_abc(circuit, script, deadline);
    if (!bytes) return std::nullopt;
    Circuit swept = from_aiger(*bytes);
    if (swept.outputs.size() != circuit.outputs.size() || swept.aig.inputs().size() != circuit.aig.inputs().size()) {
        throw tool_error("ABC changed the inputs or outputs of a circuit", "run 'hilt doctor' to check the tools");
    }
    return swept;
}

Reachability reach_by_pdr(const Circuit& circuit, PdrLimits limits, const Deadline& deadline) {
    // ABC leaves a constant output undecided.
    if (circuit.outputs.front() == never) return {Answer::no};
    const std::string script =
        fmt::format("read_aiger in.aig; pdr -F {} -C {}; write_status out.aig", limits.frames, limits.conflicts);
    const std::optional<std::string> text = run_abc(circuit, script, deadline);
    if (!text) return {.expired = true};

    std::istringstream status(*text);
    Reachability result{answer_in(status)};
    if (result.answer != Answer::yes) return result;
    std::string digits;
    std::getline(status, digits);  // The initial state.
    std::getline(status, digits);
    const std::size_t width = circuit.aig.inputs().size();
    for (std::size_t start = 0; width != 0 && start + width <= digits.size(); start += width) {
        Bits inputs(width);
        for (std::size_t i = 0; i < width; ++i) inputs.set(i, digits[start + i] == '1');
        result.witness.append(inputs);
    }
    return result;
}

Invariant invariant_by_pdr(const Circuit& circuit, PdrLimits limits, const Deadline& deadline) {
    const std::string script = fmt::format("read_aiger in.aig; pdr -F {} -C {} -d -e -I out.pla; write_status out.aig",
                                           limits.frames, limits.conflicts);
    std::istringstream text(run_abc(circuit, script, deadline).value_or(""));
    Invariant result{answer_in(text)};
    const std::vector<Aig::Latch>& latches = circuit.aig.latches();
    // Each row is a set of states that are never reached, in which 1 means "not as at power-up".
    for (std::string row; result.answer == Answer::no && std::getline(text, row);) {
        if (row.find_first_not_of("01-") != latches.size() || row.substr(latches.size()) != " 1") continue;
        Clause& clause = result.clauses.emplace_back();
        for (std::size_t i = 0; i < latches.size(); ++i) {
            if (row[i] != '-') clause.push_back(latches[i].value.is(latches[i].initial == (row[i] == '1')));
        }
    }
    return result;
}

Answer miter_differs(const Circuit& miter, const Deadline& deadline) {
    const std::string prover = miter.aig.latches().empty() ? "iprove" : "dprove";
    const auto text =
        run_abc(miter, fmt::format("read_aiger in.aig; orpos; {}; write_status out.aig", prover), deadline);
    std::istringstream status(text.value_or(""));
    return answer_in(status);
}

}  // namespace hilt
