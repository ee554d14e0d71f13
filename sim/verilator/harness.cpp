#include "sim/verilator/harness.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <sstream>
#include <string>

#include <fmt/format.h>

#include "embedded/abi_hpp.hpp"
#include "embedded/harness_cpp_in.hpp"
#include "embedded/snapshot_hpp_in.hpp"
#include "hil/core/clocking.hpp"
#include "hil/core/template.hpp"

namespace hilt {
namespace {

void blame_sources(const SourceSet& sources, const std::string& output) {
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t place = line.find(".sv:");
        if (!line.starts_with("%Error") || line.starts_with("%Error: Internal") || place == std::string::npos) continue;
        throw input_error("cannot-simulate"_name, sources.trace(line),
                          "Verilator cannot simulate this:" + line.substr(line.find(' ', place)),
                          "rewrite it, or put simulation-only code inside `ifndef SYNTHESIS");
    }
}

/// Whether a generated header names a type of Verilator's or of the standard library that may own memory. Any that is
/// not known to be harmless counts.
bool may_own_memory(std::string_view header) {
    constexpr std::array<std::string_view, 4> harmless{"VlWide<", "VlUnpacked<", "VlIsCustomStruct<", "std::true_type"};
    for (const std::string_view prefix : {"Vl", "std::"}) {
        for (std::size_t at = header.find(prefix); at != std::string_view::npos; at = header.find(prefix, at + 1)) {
            if (at > 0 && (std::isalnum(static_cast<unsigned char>(header[at - 1])) != 0 || header[at - 1] == '_'))
                continue;
            const auto is_here = [&](std::string_view name) { return header.substr(at).starts_with(name); };
            if (std::ranges::none_of(harmless, is_here)) return true;
        }
    }
    return false;
}

/// Whether the variables of all the design's modules, packages and classes can be copied as bytes.
bool has_plain_state(const fs::path& folder) {
    return std::ranges::none_of(fs::directory_iterator(folder), [](const fs::directory_entry& entry) {
        const std::string name = entry.path().filename();
        return name.starts_with("Vtop_") && name.ends_with(".h") && name != "Vtop__Syms.h" &&
               may_own_memory(read_file(entry.path()));
    });
}

/// Allows snapshots, and the inlined schedule.
void mark_plain_state(const fs::path& folder) {
    if (has_plain_state(folder)) write_file(folder / "plain_state", "");
}

std::string word_literal(std::uint64_t word) {
    return fmt::format("{:#x}U", word);
}

std::string harness_code(const Interface& interface) {
    const Clocking clocking(interface);
    std::vector<TemplateData> rests;
    std::map<std::uint64_t, ClockSet> gate_clocks;
    ClockSet gated = 0;
    for (std::size_t i = 0; i < interface.clocks.size(); ++i) {
        const Clock& clock = interface.clocks[i];
        if (clock.rest) rests.push_back({{"offset", *clock.rest}, {"clock", word_literal(clock_bit(i))}});
        for (const std::uint64_t key : clock.gate_keys) gate_clocks[key] |= clock_bit(i);
        if (!clock.gate_keys.empty()) gated |= clock_bit(i);
    }
    std::vector<TemplateData> gates;
    gates.reserve(gate_clocks.size());
    for (const auto& [key, clocks] : gate_clocks)
        gates.push_back({{"key", word_literal(key)}, {"clocks", word_literal(clocks)}});
    std::vector<TemplateData> table;
    for (const ClockSet ticks : clocking.table().empty() ? std::vector<ClockSet>{0} : clocking.table())
        table.push_back({{"ticks", word_literal(ticks)}});
    return render_template(embedded::harness_cpp_in, {{"phases", clocking.phase_data()},
                                                      {"first_levels", word_literal(clocking.first_levels())},
                                                      {"toggled", word_literal(clocking.toggled())},
                                                      {"related", word_literal(clocking.related())},
                                                      {"unrelated", word_literal(clocking.all() & ~clocking.related())},
                                                      {"gated", word_literal(gated)},
                                                      {"table", table},
                                                      {"rests", rests},
                                                      {"gates", gates},
                                                      {"input_words", words_for(interface.input_width())},
                                                      {"output_words", words_for(interface.output_width())}});
}

}  // namespace

VerilatedRecipe harness_recipe(const SourceSet& sources, const Interface& interface, std::string_view bench) {
    VerilatedRecipe recipe{
        .files = {{"harness.cpp", harness_code(interface)},
                  {"abi.hpp", std::string(embedded::abi_hpp)},
                  {"snapshot.hpp", std::string(embedded::snapshot_hpp_in)},
                  {"bench.hpp", std::string(bench)}},
        // All inputs are one vector, so looking for those that have changed costs more than it saves.
        // A pure function is written once, and not again at each call.
        .verilator_arguments = {"-fno-ico-change-detect", "-fno-inline-funcs-eager", "--top-module", "hilt__top"},
        .diagnose = [&sources](const std::string& output) { blame_sources(sources, output); },
        .inspect = mark_plain_state};
    for (const SourceFile& file : sources.files) {
        recipe.files.push_back({file.name, file.text});
        recipe.verilator_arguments.push_back(file.name);
    }
    return recipe;
}

}  // namespace hilt
