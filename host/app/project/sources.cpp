#include "host/app/project/sources.hpp"

#include <algorithm>

#include "host/frontend/automata/load.hpp"
#include "host/frontend/circuit/diagram.hpp"

namespace hilt::cli {
namespace {

/// The emitted design, under the user's own options.
DesignOptions merged(const DesignOptions& own, const DesignOptions& emitted) {
    DesignOptions design = own;
    design.files.clear();
    design.texts = emitted.texts;
    design.decisions = emitted.decisions;
    design.depth = emitted.depth;
    design.predicates.insert(design.predicates.begin(), emitted.predicates.begin(), emitted.predicates.end());
    if (design.top.empty()) design.top = emitted.top;
    if (design.clocks.empty()) design.clocks = emitted.clocks;
    // Its interpreter and its tests of words count on this reset.
    design.resets_high = emitted.resets_high;
    design.resets_low = emitted.resets_low;
    design.no_reset = emitted.no_reset;
    const bool names_reset = own.no_reset || !own.resets_high.empty() || !own.resets_low.empty();
    if (names_reset && (own.no_reset != design.no_reset || own.resets_high != design.resets_high ||
                        own.resets_low != design.resets_low))
        throw input_error("fixed-reset"_name, {}, "hilt chooses the reset of a circuit or an automaton",
                          "leave out the options for resets");
    return design;
}

}  // namespace

void resolve_sources(Project& project, Verb command) {
    const std::vector<fs::path>& files = project.design.files;
    const auto is_emitted = [](const fs::path& file) {
        return automata::is_automaton_file(file) || circuit::is_diagram_file(file);
    };
    const auto found = std::ranges::find_if(files, is_emitted);
    automata::ReadOptions reading = project.reading;
    if (command == Verb::conform) reading = {.labels = reading.labels};
    if (!project.decisions.empty() && std::ranges::none_of(files, circuit::is_diagram_file)) {
        throw input_error("not-a-diagram"_name, {}, "--decision names a block of a diagram, and this design is none",
                          "leave it out; --only and --exclude choose a part of a Verilog design");
    }
    if (found == files.end() && !reading.regex) return;
    if (files.size() != (reading.regex ? 0 : 1)) {
        throw input_error("mixed-sources"_name, {(found == files.end() ? files.front() : *found).string()},
                          "a circuit, an automaton or --regex is a whole design, but there are other sources",
                          "to use it within a design, write its Verilog with 'hilt emit' first");
    }
    if (!reading.regex && circuit::is_diagram_file(*found)) {
        project.diagram = std::make_shared<circuit::Loaded>(circuit::load(*found, project.decisions));
        if (command != Verb::emit && command != Verb::init)
            require_something_to_test(*project.diagram,
                                      command == Verb::mcdc || (command == Verb::mutate && project.vectors.empty()));
        project.emitted = project.diagram->emitted;
    } else {
        project.automaton =
            std::make_shared<automata::Loaded>(automata::load(reading.regex ? fs::path() : *found, reading));
        project.emitted = project.automaton->emitted;
    }
    project.design = merged(project.design, project.emitted->design);
}

}  // namespace hilt::cli
