#include "tests/host/frontend/circuit/fixture.hpp"

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hil/core/tools.hpp"

namespace hilt::testing {

std::string Sheet::block(const std::string& kind, const std::string& name, const std::string& fields,
                         const std::vector<std::pair<std::string, std::string>>& sources) {
    const std::string id = std::to_string(nodes_.size() + 1);
    nodes_.push_back(fmt::format(R"({{"id": {}, "kind": "{}", "name": {}, "parent": {}{}{}}})", id, kind,
                                 name.empty() ? "null" : '"' + name + '"', parent.empty() ? "null" : parent,
                                 fields.empty() ? "" : ", ", fields));
    for (const auto& [port, source] : sources) wire(source, id, port);
    return id;
}

std::string Sheet::input(const std::string& name, const std::string& type) {
    return block("input", name, fmt::format(R"("type": "{}")", type));
}

std::string Sheet::constant(const std::string& value, const std::string& type) {
    return block("const", "", fmt::format(R"("type": "{}", "value": "{}")", type, value));
}

std::string Sheet::gate(const std::string& op, const std::vector<std::string>& sources, const std::string& name) {
    const std::size_t count = sources.size();
    const std::string id = block("gate", name, fmt::format(R"("op": "{}", "inputs": {})", op, count));
    for (std::size_t i = 0; i < count; ++i) {
        const std::vector<std::string> ports = op == "ite" ? std::vector<std::string>{"if", "then", "else"}
                                                           : std::vector<std::string>{count == 1 ? "in" : "a", "b"};
        wire(sources[i], id, count <= ports.size() ? ports[i] : fmt::format("in{}", i));
    }
    return id;
}

std::string Sheet::output(const std::string& name, const std::string& source) {
    return block("output", name, "", {{"in", source}});
}

void Sheet::wire(const std::string& source, const std::string& to, const std::string& port) {
    const std::size_t dot = source.find('.');
    edges_.push_back(fmt::format(R"({{"from": {}, "to": {}, "port": "{}"{}}})", source.substr(0, dot), to, port,
                                 dot == std::string::npos ? "" : R"(, "fromPort": )" + source.substr(dot + 1)));
}

std::string Sheet::text() const {
    return fmt::format(R"({{"format": "intrepyd-diagram", "version": 3, "circuit": {{"nodes": [
{}], "edges": [
{}]}},
"testgen": {{{}}}}})",
                       fmt::join(nodes_, ",\n"), fmt::join(edges_, ",\n"), testgen);
}

circuit::Loaded Sheet::load() const {
    return circuit::load(workspace_->write("sheet.intrepyd.json", text()));
}

void require_clean(const Emitted& emitted) {
    const Workspace workspace;
    const std::string& text = emitted.design.texts.at(0).text;
    workspace.write("out.v", text);
    for (const Command& command :
         {tool_command(Tool::verilator, {"--lint-only", "-Wall", "--quiet", "out.v"}, workspace.path()),
          tool_command(Tool::yosys, {"-q", "-p", "read_verilog out.v; hierarchy -check; proc; check -assert"},
                       workspace.path()),
          Command{{"iverilog", "-g2005", "-Wall", "-o", "out.vvp", "out.v"}, workspace.path()}}) {
        const ProcessResult result = run_process(command);
        CAPTURE(command.arguments.front(), text);
        REQUIRE(result.output == "");  // NOLINT(readability-container-size-empty): a failure shows the output.
        REQUIRE(result.ok());
    }
}

}  // namespace hilt::testing
