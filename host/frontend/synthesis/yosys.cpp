#include "host/frontend/synthesis/yosys.hpp"

#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "hil/core/cache.hpp"
#include "hil/core/tools.hpp"

namespace hilt {
namespace {

using nlohmann::json;

std::vector<Net> nets_in(const json& bits) {
    std::vector<Net> nets;
    nets.reserve(bits.size());
    for (const json& bit : bits) {
        if (bit.is_number()) {
            nets.push_back(bit.get<Net>());
        } else {
            nets.push_back(bit == "0" || bit == "1" ? static_cast<Net>(bit == "1") : unknown_net);
        }
    }
    return nets;
}

std::string yosys_hint(const std::string& message) {
    if (message.find("asynchronous load") != std::string::npos || message.find("event list") != std::string::npos) {
        return "give a block with an asynchronous reset the form 'if (RESET) ... else ...', with the reset tested "
               "alone";
    }
    if (message.find("blocking assignment") != std::string::npos)
        return "use '=' alone in an initial block, and one of '=' and '<=' for each variable of any other";
    return "hilt tests synthesisable code; put the rest inside `ifndef SYNTHESIS";
}

Error synthesis_error(const SourceSet& sources, const ProcessResult& result) {
    std::istringstream lines(result.output);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t marker = line.find(": error: ");
        if (marker == std::string::npos) continue;
        const std::string message = line.substr(marker + 9);
        return input_error("cannot-synthesise"_name, sources.trace(line), "Yosys cannot synthesise this: " + message,
                           yosys_hint(message));
    }
    return {ExitStatus::tool_failed,
            {sources.trace(result.output), "Yosys failed on this design",
             "run 'hilt doctor'; if the tools are in order, try a smaller part of the design with --top",
             result.output.substr(0, 2000), "synthesis-failed"_name}};
}

}  // namespace

std::uint64_t Cell::number(const std::string& parameter) const {
    std::uint64_t value = 0;
    for (const char digit : parameters.at(parameter)) value = (value * 2) + (digit == '1' ? 1 : 0);
    return value;
}

bool Cell::flag(const std::string& parameter, std::size_t bit) const {
    const auto found = parameters.find(parameter);
    return found != parameters.end() && bit < found->second.size() &&
           found->second.rbegin()[static_cast<std::ptrdiff_t>(bit)] == '1';
}

fs::path synthesise_to_file(const SourceSet& sources) {
    constexpr std::string_view script =
        "read_slang --top hilt__top --single-unit --compat vcs -Wno-index-oob -Wno-range-oob -Wno-range-width-oob "
        "--allow-genblk-reference --ignore-timing --ignore-assertions --unroll-limit 1000000 --max-parse-depth 16384 "
        "-j 1 {}; "
        "memory_collect; opt_clean; write_json cells.json";
    const fs::path built = cached_build(
        "yosys", {tool_stamp(Tool::yosys), std::string(script), sources.digest()}, [&](const fs::path& folder) {
            const std::string commands = fmt::format(script, fmt::join(sources.write(folder), " "));
            const ProcessResult result = run_process(tool_command(Tool::yosys, {"-Q", "-T", "-p", commands}, folder));
            if (!result.ok()) throw synthesis_error(sources, result);
            if (!read_file(folder / "cells.json").ends_with("\n}\n"))
                throw tool_error("bad-tool-output"_name, "Yosys did not write the whole netlist",
                                 "check the free disk space");
        });
    return built / "cells.json";
}

Cells synthesise(const SourceSet& sources) {
    const json document = json::parse(read_file(synthesise_to_file(sources)));
    const json& top = document.at("modules").at("hilt__top");
    Cells cells{nets_in(top.at("ports").at("hilt_in").at("bits")), nets_in(top.at("ports").at("hilt_out").at("bits"))};
    for (const auto& [name, entry] : top.at("cells").items()) {
        Cell cell{entry.at("type"), name, entry.at("attributes").value("src", ""), entry.at("parameters")};
        for (const auto& [pin, bits] : entry.at("connections").items()) cell.pins[pin] = nets_in(bits);
        cells.cells.push_back(std::move(cell));
    }
    for (const auto& [name, entry] : top.at("netnames").items()) {
        const json& attributes = entry.at("attributes");
        cells.wires.push_back(
            {name, attributes.value("src", ""), nets_in(entry.at("bits")), attributes.value("init", "")});
    }
    return cells;
}

}  // namespace hilt
