// The C++ that hilt writes for the author of a model.

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "embedded/model_header_hpp_in.hpp"
#include "embedded/model_link_hpp_in.hpp"
#include "embedded/model_output_hpp_in.hpp"
#include "embedded/model_rules_hpp_in.hpp"
#include "embedded/model_skeleton_cpp_in.hpp"
#include "embedded/model_systemc_hpp_in.hpp"
#include "embedded/model_wide_hpp_in.hpp"
#include "hil/core/clocking.hpp"
#include "hil/core/template.hpp"
#include "host/model/text/identifiers.hpp"
#include "host/run/oracle/model.hpp"
#include "host/run/oracle/model_build.hpp"

namespace hilt {
namespace {

std::vector<std::string> members_of(const std::vector<Port>& ports) {
    std::vector<std::string> names(ports.size());
    std::ranges::transform(ports, names.begin(), &Port::name);
    return cpp_identifiers(names);
}

/// Narrower integers would be promoted to `int`, and lose the carry of a 32-bit sum. The names are qualified in full
/// because a port may be called `Wide` or `uint64_t`.
std::string input_type(const Port& port) {
    if (port.width == 1) return "bool";
    if (port.width > 64) return fmt::format("::hilt::Wide<{}>", port.width);
    return port.is_signed ? "::std::int64_t" : "::std::uint64_t";
}

std::string description(const Port& port, const std::string& member) {
    std::string text = port.width == 1 ? "1 bit" : fmt::format("{} bits", port.width);
    if (port.is_signed) text += ", signed";
    if (member != port.name) text += ", the port " + quoted_for_comment(port.name);
    return text;
}

std::vector<TemplateData> port_data(const std::vector<Port>& ports) {
    const std::vector<std::string> members = members_of(ports);
    std::vector<TemplateData> list;
    list.reserve(ports.size());
    for (std::size_t i = 0; i < ports.size(); ++i) {
        list.push_back({{"member", members[i]},
                        {"type", input_type(ports[i])},
                        {"width", ports[i].width},
                        {"offset", ports[i].offset},
                        {"description", description(ports[i], members[i])}});
    }
    return list;
}

std::vector<TemplateData> reset_data(const Interface& interface) {
    const std::vector<std::string> members = members_of(interface.inputs);
    std::vector<TemplateData> list;
    for (const Reset& reset : interface.resets) {
        for (std::size_t i = 0; i < members.size(); ++i) {
            if (interface.inputs[i].offset != reset.offset || interface.inputs[i].width != 1) continue;
            list.push_back({{"asserted", (reset.active_high ? "in." : "!in.") + members[i]},
                            {"asynchronous", reset.asynchronous}});
        }
    }
    return list;
}

/// A clock never takes the name of an input's member.
std::vector<TemplateData> clock_data(const Interface& interface) {
    std::vector<std::string> members = members_of(interface.inputs);
    for (const Clock& clock : interface.clocks) members.push_back(clock.name);
    members = cpp_identifiers(members);
    const ClockSet first_levels = Clocking(interface).first_levels();
    std::vector<TemplateData> list;
    for (const Clock& clock : interface.clocks) {
        const std::size_t index = list.size();
        const std::string& member = members[interface.inputs.size() + index];
        std::string text = clock.is_toggled ? "a clock that ticks by single edges" : "a clock that ticks by pulses";
        if (clock.period != 0) text += fmt::format(", with the period {}", clock.period);
        if (member != clock.name) text += ", the port " + quoted_for_comment(clock.name);
        list.push_back({{"member", member},
                        {"index", index},
                        {"is_toggled", clock.is_toggled},
                        {"rising", clock.rising},
                        {"starts_high", (first_levels & clock_bit(index)) != 0},
                        {"description", text}});
    }
    return list;
}

}  // namespace

std::string model_header(const Interface& interface) {
    return render_template(embedded::model_header_hpp_in, {{"top", quoted_for_comment(interface.top)},
                                                           {"wide", std::string(embedded::model_wide_hpp_in)},
                                                           {"output", std::string(embedded::model_output_hpp_in)},
                                                           {"rules", std::string(embedded::model_rules_hpp_in)},
                                                           {"link", std::string(embedded::model_link_hpp_in)},
                                                           {"inputs", port_data(interface.inputs)},
                                                           {"outputs", port_data(interface.outputs)},
                                                           {"clocks", clock_data(interface)},
                                                           {"can_rest", !interface.rests().empty()},
                                                           {"input_words", model_input_words(interface)},
                                                           {"output_words", words_for(interface.output_width())}});
}

std::string systemc_header(const Interface& interface) {
    std::vector<TemplateData> inputs = port_data(interface.inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const bool low_reset = std::ranges::any_of(interface.resets, [&](const Reset& reset) {
            return reset.offset == interface.inputs[i].offset && !reset.active_high;
        });
        inputs[i].emplace_back("rests_high", low_reset);
    }
    return render_template(embedded::model_systemc_hpp_in, {{"top", quoted_for_comment(interface.top)},
                                                            {"header", std::string(model_header_name)},
                                                            {"clocks", clock_data(interface)},
                                                            {"phases", Clocking(interface).phase_data()},
                                                            {"inputs", inputs},
                                                            {"outputs", port_data(interface.outputs)}});
}

std::string model_skeleton(const Interface& interface) {
    return render_template(embedded::model_skeleton_cpp_in, {{"top", quoted_for_comment(interface.top)},
                                                             {"header", std::string(model_header_name)},
                                                             {"clocks", clock_data(interface)},
                                                             {"sees_ticks", !interface.rests().empty()},
                                                             {"inputs", port_data(interface.inputs)},
                                                             {"outputs", port_data(interface.outputs)},
                                                             {"resets", reset_data(interface)}});
}

}  // namespace hilt
