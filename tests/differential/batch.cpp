#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "host/engine/graph/rails.hpp"
#include "host/engine/simulate/simulator.hpp"
#include "host/frontend/load.hpp"
#include "sim/verilator/verilator_target.hpp"
#include "tests/differential/witnesses.hpp"
#include "tests/target/results.hpp"

namespace hilt::testing {
namespace {

constexpr std::string_view file_prefix = "subject";

DesignOptions options_for(std::span<const Subject> subjects, const std::vector<std::size_t>& members) {
    DesignOptions options{.top = "top", .clocks = {{"clk"}}, .no_reset = true};
    std::string ports = "input clk";
    std::string instances;
    for (const Input& input : all_inputs) ports += ", input " + declaration(input);
    for (const std::size_t i : members) {
        const std::string name = fmt::format("{}{}", file_prefix, i);
        options.texts.push_back({name, module_text(name, subjects[i].source, subjects[i].width)});
        ports += fmt::format(", output [{}:0] y{}", subjects[i].width - 1, i);
        instances += fmt::format("{0} of_{0}(.y(y{1}), .*);\n", name, i);
    }
    options.texts.push_back({"top", fmt::format("module top({});\n{}endmodule\n", ports, instances)});
    return options;
}

}  // namespace

std::optional<std::size_t> Batch::subject_at(const Place& place) {
    const std::string name = fs::path(place.file).filename();
    return name.starts_with(file_prefix) ? std::optional(std::stoul(name.substr(file_prefix.size()))) : std::nullopt;
}

Batch::Batch(std::span<const Subject> subjects, std::map<std::size_t, std::string>& refusals) {
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        if (!refusals.contains(i)) members_.push_back(i);
    }
    for (;;) {
        try {
            design = load_design(options_for(subjects, members_));
            return;
        } catch (const Error& error) {
            const std::optional<std::size_t> culprit = subject_at(error.diagnostic().place);
            if (!culprit || error.status() != ExitStatus::bad_input) throw;
            refusals[*culprit] = error.what();
            std::erase(members_, *culprit);
        }
    }
}

Batch::Batch(Design loaded, std::size_t count) : design(std::move(loaded)) {
    for (std::size_t i = 0; i < count; ++i) members_.push_back(i);
}

std::map<std::size_t, Account> Batch::empty_accounts(std::size_t steps) const {
    std::map<std::size_t, Account> accounts;
    for (const std::size_t member : members_) accounts[member].resize(steps);
    return accounts;
}

void Batch::share_outputs(std::map<std::size_t, Account>& accounts, std::size_t step, const std::string& digits) const {
    for (std::size_t i = 0; i < members_.size(); ++i) {
        const Port& port = design.interface.outputs[i];
        accounts[members_[i]][step].output = digits.substr(digits.size() - port.offset - port.width, port.width);
    }
}

std::map<std::size_t, Account> Batch::netlist(std::span<const Bits> steps) const {
    Aig aig = design.netlist.aig;
    const Rails rails(aig, design.netlist.input_width, design.netlist.observed());
    Simulator simulator(aig, rails.both(design.netlist.observed()));
    const auto digit = [&](Lit lit) {
        return simulator.in_lane(0, rails.surely(lit)) ? '1' : simulator.in_lane(0, rails.surely(!lit)) ? '0' : 'x';
    };
    std::vector<std::size_t> owners;
    owners.reserve(design.table.points.size());
    for (const Point& point : design.table.points) owners.push_back(*subject_at(point.place));
    std::map<std::size_t, Account> accounts = empty_accounts(steps.size());
    for (std::size_t step = 0; step < steps.size(); ++step) {
        simulator.set_inputs(0, steps[step]);
        simulator.evaluate();
        std::string digits(design.netlist.outputs.size(), 'x');
        std::ranges::transform(design.netlist.outputs, digits.rbegin(), digit);
        share_outputs(accounts, step, digits);
        for (const Probe& probe : design.netlist.probes) {
            if (digit(probe.enable) == '0') continue;
            digits = digit(probe.outcome);
            for (const Lit condition : probe.conditions) digits += digit(condition);
            Step& own = accounts[owners[probe.point]][step];
            (digit(probe.enable) == '1' ? own.evaluations : own.possible).emplace(probe.point, digits);
        }
        simulator.advance();
    }
    return accounts;
}

std::map<std::size_t, Account> Batch::verilator(std::span<const Bits> steps) const {
    const SourceSet sources = design.for_simulation(Variant::instrumented);
    return measured(*open_verilator(sources, design.interface, design.table.keys, 1), steps);
}

std::map<std::size_t, Account> Batch::measured(Target& target, std::span<const Bits> steps) const {
    Test test{"random"};
    for (const Bits& inputs : steps) test.append({inputs, Masked::unchecked(design.interface.output_width())});
    std::map<std::size_t, Account> accounts = empty_accounts(steps.size());
    const Results results = run(target, design.interface, {test}, true);
    for (std::size_t step = 0; step < steps.size(); ++step) {
        for (const Evaluation& evaluation : results.steps[step]) {
            std::string digits = evaluation.conditions.binary() + (evaluation.outcome ? '1' : '0');
            std::ranges::reverse(digits);
            const std::size_t owner = *subject_at(design.table.points[evaluation.point].place);
            accounts[owner][step].evaluations.emplace(evaluation.point, digits);
        }
        share_outputs(accounts, step, results.responses.front().at(step).binary());
    }
    return accounts;
}

}  // namespace hilt::testing
