// hilt's report in the form of intrepyd's `mcdc` command, which its editor reads.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "host/evidence/report/report.hpp"
#include "host/frontend/circuit/decisions.hpp"
#include "host/frontend/circuit/diagram.hpp"
#include "host/frontend/circuit/interpreter.hpp"

namespace hilt::circuit {
namespace {

using Json = nlohmann::ordered_json;

/// The value of each net in each step.
using Run = std::vector<std::vector<std::uint64_t>>;

/// From the circuit's step 0 to the step of the sighting.
Run run_to(const Sighting& sighting, const Circuit& circuit, const Report& report) {
    Interpreter interpreter(circuit);
    Run run;
    std::uint64_t step = 0;
    for (const Row& row : report.tests.at(sighting.test).rows) {
        for (std::uint64_t i = 0; i < row.repeat && step <= sighting.step; ++i, ++step) {
            const std::vector<std::uint64_t>& values = interpreter.step(row.inputs);
            if (step >= report.interface.opening_steps()) run.push_back(values);
        }
    }
    return run;
}

Json values_of(const Run& run, const Circuit& circuit, std::optional<NetId> net, const char* yes, const char* no) {
    Json list = Json::array();
    for (const std::vector<std::uint64_t>& values : run) {
        if (!net) {
            list.push_back("?");
        } else if (const Type type = circuit.nets[*net].type; type == boolean) {
            list.push_back(values[*net] != 0 ? yes : no);
        } else {
            list.push_back(decimal(values[*net], type));
        }
    }
    return list;
}

Json test_json(const Loaded& loaded, const Decision& decision, const Logic& logic, const Run& run) {
    const auto last = [&](NetId net) { return run.back()[net] != 0 ? "T" : "F"; };
    Json::object_t stimuli;
    Json::object_t values;
    Json conditions = Json::array();
    // The keys are distinct, so they are appended without the search that would make this quadratic.
    for (const auto& [id, net] : loaded.inputs) {
        stimuli.emplace_back(std::to_string(id), values_of(run, loaded.circuit, net, "true", "false"));
    }
    for (const auto& [id, block] : loaded.blocks) {
        for (std::size_t i = 0; i < block.outputs.size(); ++i) {
            values.emplace_back(fmt::format("{}.{}", id, i),
                                values_of(run, loaded.circuit, block.outputs[i], "T", "F"));
        }
    }
    for (const NetId net : logic.conditions) conditions.push_back(last(net));
    return {{"steps", run.size()},
            {"stimuli", std::move(stimuli)},
            {"values", std::move(values)},
            {"conditions", std::move(conditions)},
            {"decision", last(decision.net)}};
}

Json decision_json(const Loaded& loaded, const Report& report, const Decision& decision, const Logic& logic,
                   std::span<const ObjectiveResult> results) {
    Json rows = Json::array();
    Json tests = Json::array();
    std::map<Run, std::size_t> numbers;
    const auto number_of = [&](const Sighting& sighting) {
        const auto [entry, is_new] = numbers.try_emplace(run_to(sighting, loaded.circuit, report), tests.size());
        if (is_new) tests.push_back(test_json(loaded, decision, logic, entry->first));
        return entry->second;
    };
    for (std::size_t i = 0; i < results.size(); ++i) {
        const NetId net = logic.conditions[i];
        const std::int64_t id = *loaded.circuit.nets[net].origin.block;
        const BlockNets& block = loaded.blocks.at(id);
        const auto output = std::ranges::find(block.outputs, std::optional(net));
        const Status status = results[i].status;
        Json row{{"block", id},
                 {"output", output == block.outputs.end() ? 0 : output - block.outputs.begin()},
                 {"name", block.name},
                 {"engine", status == Status::unknown ? Json() : Json("hilt")},
                 {"time", report.search ? std::round(report.search->seconds * 1000) / 1000 : 0.0},
                 {"status", status == Status::covered       ? "covered"
                            : status == Status::unreachable ? "unreachable"
                                                            : "unknown"}};
        for (const Sighting& half : results[i].evidence) row["pair"].push_back(number_of(half));
        rows.push_back(std::move(row));
    }
    const std::int64_t id = *decision.origin.block;
    Json result{{"decision", id},
                {"name", loaded.blocks.at(id).name},
                {"conditions", std::move(rows)},
                {"tests", std::move(tests)},
                {"covered", std::ranges::count(results, Status::covered, &ObjectiveResult::status)},
                {"total", results.size()}};
    if (decision.start > 0) result["start"] = decision.start;
    return result;
}

}  // namespace

std::string to_intrepyd_json(const Loaded& loaded, const Report& report) {
    Json results = Json::array();
    PointId point = 0;
    for (const Decision& decision : loaded.circuit.decisions) {
        const Logic logic = logic_of(loaded.circuit, decision);
        std::span<const ObjectiveResult> conditions;
        if (!logic.conditions.empty()) conditions = results_of(report.coverage, ObjectiveKind::condition, point++);
        results.push_back(decision_json(loaded, report, decision, logic, conditions));
    }
    const Json all{{"criterion", to_text(report.criterion)}, {"results", std::move(results)}};
    return all.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace hilt::circuit
