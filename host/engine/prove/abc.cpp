#include "host/engine/prove/abc.hpp"

#include <optional>
#include <sstream>
#include <string>

#include <fmt/format.h>

#include "hil/core/error.hpp"
#include "hil/core/tools.hpp"
#include "host/engine/graph/aiger.hpp"

namespace hilt {
namespace {

/// Runs a script that reads `in.aig` and writes `out.aig`, and returns what it wrote.
std::optional<std::string> run_abc(const Circuit& circuit, const std::string& script, const Deadline& deadline) {
    if (deadline.expired()) return std::nullopt;
    const ScratchFolder folder;
    write_file(folder.path() / "in.aig", to_aiger(circuit));
    const ProcessResult result = run_process(tool_command(Tool::abc, {"-s", "-q", script}, folder.path()), deadline);
    if (result.expired) return std::nullopt;
    if (!result.ok() || !fs::exists(folder.path() / "out.aig")) {
        throw tool_error("tool-failed"_name, fmt::format("ABC failed on '{}'", script),
                         "run 'hilt doctor' to check the tools", result.output);
    }
    return read_file(folder.path() / "out.aig");
}

Circuit same_ports(const std::string& bytes, const Circuit& given) {
    Circuit circuit = from_aiger(bytes);
    if (circuit.outputs.size() != given.outputs.size() || circuit.aig.inputs().size() != given.aig.inputs().size()) {
        throw tool_error("bad-tool-output"_name, "ABC changed the inputs or outputs of a circuit",
                         "run 'hilt doctor' to check the tools");
    }
    return circuit;
}

Answer answer_in(std::istream& status) {
    std::string line;
    std::getline(status, line);
    if (line.starts_with("snl_SAT")) return Answer::yes;
    return line.starts_with("snl_UNSAT") ? Answer::no : Answer::unknown;
}

}  // namespace

// ABC is given one step alone, since it would not keep what a latch is part of.
Circuit simplified(Circuit circuit, const Deadline& deadline) {
    const std::vector<Aig::Latch>& latches = circuit.aig.latches();
    const std::size_t inputs = circuit.aig.inputs().size();
    Circuit step;
    Copier out(circuit.aig, step.aig);
    out.copy_inputs(inputs);
    for (const Aig::Latch& latch : latches) out.bind(latch.value, step.aig.add_input());
    for (const Aig::Latch& latch : latches) step.outputs.push_back(out(latch.next));
    for (const Lit output : circuit.outputs) step.outputs.push_back(out(output));
    const std::optional<std::string> bytes = run_abc(step, "&r in.aig; &syn2; &w out.aig", deadline);
    if (!bytes) return circuit;

    const Circuit smaller = same_ports(*bytes, step);
    Circuit result;
    Copier in(smaller.aig, result.aig);
    in.copy_inputs(inputs);
    for (std::size_t i = 0; i < latches.size(); ++i)
        in.bind(smaller.aig.inputs()[inputs + i], result.aig.add_latch(latches[i].initial, latches[i].part_of));
    result.outputs = in(std::span(smaller.outputs).subspan(latches.size()));
    for (std::size_t i = 0; i < latches.size(); ++i)
        result.aig.set_next(result.aig.latches()[i].value, in(smaller.outputs[i]));
    return result;
}

Answer miter_differs(const Circuit& miter, const Deadline& deadline) {
    const auto ask = [&](std::string_view prover) {
        const auto text =
            run_abc(miter, fmt::format("read_aiger in.aig; orpos; {}; write_status out.aig", prover), deadline);
        std::istringstream status(text.value_or(""));
        return answer_in(status);
    };
    if (miter.aig.latches().empty()) return ask("&get; &cec -m");
    // Where two copies share most registers, a small invariant is enough, and the full prover is slow to look for one.
    const Answer quick = ask("pdr -T 8");
    return quick == Answer::unknown ? ask("dprove") : quick;
}

}  // namespace hilt
