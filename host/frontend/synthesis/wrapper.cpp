#include "host/frontend/synthesis/wrapper.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/prelude_sv_in.hpp"
#include "embedded/wrapper_sv_in.hpp"
#include "hil/core/template.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"
#include "host/model/design/boundary.hpp"

namespace hilt {
namespace {

std::string prelude(const Copies& copies, bool simulated) {
    std::set<std::size_t> sizes;
    for (const Point& point : copies.points) sizes.insert(words_for(point.conditions.size() + 1));
    for (const std::size_t conditions : copies.sizes_left_out) sizes.insert(words_for(conditions + 1));
    if (copies.predicate_count > 0) sizes.insert(words_for(copies.predicate_count + 1));
    std::vector<TemplateData> probes;
    probes.reserve(sizes.size());
    for (const std::size_t words : sizes) probes.push_back({{"words", words}});
    return render_template(embedded::prelude_sv_in, {{"simulated", simulated}, {"probes", probes}}) +
           (copies.faults ? copies.faults->package : "");
}

std::vector<TemplateData> connection_list(const std::vector<Binding>& own, Variant variant, const std::string& keys) {
    std::vector<TemplateData> list;
    if (variant == Variant::instrumented) {
        list.push_back({{"name", "hilt__sample"}, {"value", "hilt_sample"}});
        list.push_back({{"name", "hilt__edge"}, {"value", "hilt_edge"}});
        list.push_back({{"name", "hilt__scope"}, {"value", keys}});
    }
    for (const auto& [port, value] : own) list.push_back({{"name", port}, {"value", value}});
    return list;
}

std::vector<TemplateData> interface_instances(const Boundary& boundary, Variant variant) {
    std::vector<TemplateData> instances;
    std::size_t count = 0;
    for (const OuterInterface& interface : boundary.interfaces) {
        std::vector<std::string> keys(interface.count);
        for (std::string& key : keys) key = fmt::format("64'h{:x}", interface_key(count++));
        instances.push_back({{"code", interface.code},
                             {"connections", connection_list(interface.connections, variant,
                                                             fmt::format("{{{}}}", fmt::join(keys, ", ")))}});
    }
    return instances;
}

std::string wrapper(const Copies& copies, Variant variant, bool simulated, const Clock& clock) {
    const Boundary& boundary = *copies.boundary;
    std::vector<Binding> connections = boundary.connections;
    std::vector<TemplateData> links;
    std::string fault;
    std::size_t input_width = 0;
    std::size_t output_width = 0;
    for (const TopPort& port : copies.ports) {
        const auto take = [&](std::size_t width) -> std::string {
            if (port.name == clock.name) return "hilt_clock";
            std::size_t& offset = port.is_input ? input_width : output_width;
            offset += width;
            return fmt::format("hilt_{}[{}:{}]", port.is_input ? "in" : "out", offset - 1, offset - width);
        };
        const auto link = boundary.links.find(port.name);
        if (copies.faults && &port == &copies.ports.back()) {
            fault = take(port.width);
        } else if (link == boundary.links.end()) {
            connections.push_back({identifier(port.name), take(port.width)});
        } else {
            for (std::string target : link->second.nets) {
                std::string source = take(port.width / link->second.nets.size());
                if (!port.is_input) target.swap(source);
                links.push_back({{"target", target}, {"source", source}});
            }
        }
    }
    std::vector<TemplateData> variables;
    variables.reserve(boundary.variables.size());
    for (const std::string& declaration : boundary.variables) variables.push_back({{"code", declaration}});
    std::vector<TemplateData> instances = interface_instances(boundary, variant);
    instances.push_back(
        {{"code", copies.top_code + " dut"}, {"connections", connection_list(connections, variant, "64'd0")}});
    return render_template(embedded::wrapper_sv_in, {{"simulated", simulated},
                                                     {"edge", clock.rising ? "posedge" : "negedge"},
                                                     {"input_width", std::max<std::size_t>(input_width, 1)},
                                                     {"output_width", std::max<std::size_t>(output_width, 1)},
                                                     {"fault", fault},
                                                     {"variables", variables},
                                                     {"resolution", boundary.resolution},
                                                     {"links", links},
                                                     {"instances", instances}});
}

SourceSet sources(const Copies& copies, Variant variant, bool simulated, const Clock& clock) {
    const PrintedCopy& copy = variant == Variant::plain ? copies.plain : copies.instrumented;
    return {{{"prelude.sv", prelude(copies, simulated)},
             {"design.sv", copy.text, copy.lines},
             {"wrapper.sv", wrapper(copies, variant, simulated, clock)}},
            copies.top_place};
}

}  // namespace

SourceSet sources_for_synthesis(const Copies& copies, Variant variant) {
    return sources(copies, variant, false, {});
}

SourceSet sources_for_simulation(const Copies& copies, Variant variant, const Interface& interface) {
    return sources(copies, variant, true, interface.clocks.empty() ? Clock{} : interface.clocks.front());
}

std::vector<Port> pack_ports(const std::vector<TopPort>& ports, bool inputs, const std::string& clock) {
    std::vector<Port> packed;
    std::size_t offset = 0;
    for (const TopPort& port : ports) {
        if (port.is_input != inputs || port.name == clock) continue;
        packed.push_back({port.name, port.width, offset, port.is_signed});
        offset += port.width;
    }
    return packed;
}

}  // namespace hilt
