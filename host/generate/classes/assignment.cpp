#include "host/generate/classes/assignment.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/text/names.hpp"
#include "host/model/vectors/value.hpp"

namespace hilt {

Masked read_assignment(const Assignment& assignment, const std::vector<Port>& ports, std::string_view side) {
    std::vector<std::string> names(ports.size());
    std::ranges::transform(ports, names.begin(), &Port::name);
    Masked vector = Masked::unchecked(ports.empty() ? 0 : ports.back().offset + ports.back().width);
    for (const auto part : std::views::split(assignment.text, ',')) {
        const std::string_view text = trimmed({part.begin(), part.end()});
        const std::size_t equals = text.rfind('=');
        if (text.empty()) continue;
        if (equals == std::string_view::npos || equals != text.find('=')) {
            throw input_error("syntax"_name, assignment.place, fmt::format("{} is not PORT=VALUE", excerpt(text)),
                              "put commas between the ports, as in 'address=3, mode=0b101'");
        }
        const std::string_view name = trimmed(text.substr(0, equals));
        const auto port = std::ranges::find(ports, name, &Port::name);
        if (port == ports.end()) {
            throw input_error("unknown-port"_name, assignment.place,
                              fmt::format("there is no {} {}", side, excerpt(name)),
                              did_you_mean(name, names, fmt::format("the {}s are: {}", side, fmt::join(names, ", "))));
        }
        if (vector.care.slice(port->offset, port->width).any())
            throw input_error("duplicate"_name, assignment.place, fmt::format("'{}' is given twice", name),
                              "leave out one of them");
        const Masked value = vectors::parse_value(trimmed(text.substr(equals + 1)), *port, assignment.place);
        vector.value.assign(port->offset, value.value);
        vector.care.assign(port->offset, value.care);
    }
    return vector;
}

Masked read_inputs(const Assignment& assignment, const Interface& interface) {
    const Masked ports = read_assignment(assignment, interface.inputs, "input");
    Masked inputs = Masked::unchecked(interface.input_width());
    inputs.value.assign(0, ports.value);
    inputs.care.assign(0, ports.care);
    return inputs;
}

std::string write_assignment(const Bits& inputs, const Interface& interface) {
    std::vector<std::string> parts;
    for (const Port& port : interface.inputs) {
        const auto reset = std::ranges::find(interface.resets, port.name, &Reset::name);
        if (reset != interface.resets.end() && inputs[reset->offset] != reset->active_high) continue;
        parts.push_back(fmt::format("{}={}", port.name, to_text(inputs.slice(port.offset, port.width))));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace hilt
