#include "host/check/assess/cases.hpp"

#include <algorithm>
#include <initializer_list>
#include <sstream>
#include <stdexcept>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "embedded/answers_toml.hpp"
#include "embedded/clocked_sv.hpp"
#include "embedded/corners_csv.hpp"
#include "embedded/majority_csv.hpp"
#include "embedded/one_step_csv.hpp"
#include "embedded/pairs_csv.hpp"
#include "embedded/stateless_sv.hpp"

namespace hilt::assess {
namespace {

using Node = toml::node_view<const toml::node>;

/// A misspelt key would leave an answer unchecked, so it is refused.
void require_keys_among(Node table, std::initializer_list<std::string_view> keys) {
    for (const auto& [key, value] : *table.as_table()) {
        if (std::ranges::find(keys, key.str()) == keys.end())
            throw std::invalid_argument(fmt::format("the answers have an unknown key '{}'", key.str()));
    }
}

template <typename Value>
Value required(Node node) {
    if (const std::optional<Value> value = node.value<Value>()) return *value;
    throw std::invalid_argument("the answers lack a value");
}

/// An array's elements, or any other value alone.
std::vector<Node> elements(Node node) {
    if (!node.is_array()) return {node};
    return {node.as_array()->begin(), node.as_array()->end()};
}

std::vector<Node> tables(Node node) {
    if (!node.is_array_of_tables()) throw std::invalid_argument("the answers lack a run or a case");
    return elements(node);
}

void add_answers(Node node, const std::vector<std::string>& path, std::vector<Answer>& answers) {
    if (const toml::table* table = node.as_table()) {
        for (const auto& [key, child] : *table) {
            std::vector<std::string> longer = path;
            longer.emplace_back(key.str());
            add_answers(Node(child), longer, answers);
        }
        return;
    }
    Answer& answer = answers.emplace_back(Answer{path});
    for (const Node value : elements(node)) {
        std::ostringstream json;
        json << toml::json_formatter(*value.node());
        answer.values.push_back(json.str());
    }
}

Case read_case(Node table) {
    require_keys_among(table, {"name", "claim", "why", "instance", "report"});
    Case known{.name = required<std::string>(table["name"]),
               .claim = required<std::string>(table["claim"]),
               .why = required<std::string>(table["why"]),
               .instance = table["instance"].value_or("")};
    if (table["report"]) add_answers(table["report"], {}, known.answers);
    return known;
}

Run read_run(Node table) {
    require_keys_among(table, {"name", "forge", "command", "exit", "case"});
    Run run{.name = required<std::string>(table["name"]), .exit_status = required<int>(table["exit"])};
    if (const Node forge = table["forge"])
        run.forgery = Forgery{required<std::string>(forge["from"]), required<std::string>(forge["instance"])};
    for (const Node word : elements(table["command"])) run.command.push_back(required<std::string>(word));
    for (const Node known : tables(table["case"])) run.cases.push_back(read_case(known));
    return run;
}

}  // namespace

std::string_view built_in_answers() {
    return embedded::answers_toml;
}

std::vector<Run> read_runs(std::string_view answers) {
    const toml::table file = toml::parse(answers);
    std::vector<Run> runs;
    for (const Node run : tables(file["run"])) runs.push_back(read_run(run));
    return runs;
}

void write_designs(const fs::path& folder) {
    write_file(folder / "stateless.sv", embedded::stateless_sv);
    write_file(folder / "pairs.csv", embedded::pairs_csv);
    write_file(folder / "corners.csv", embedded::corners_csv);
    write_file(folder / "majority.csv", embedded::majority_csv);
    write_file(folder / "clocked.sv", embedded::clocked_sv);
    write_file(folder / "one_step.csv", embedded::one_step_csv);
}

}  // namespace hilt::assess
