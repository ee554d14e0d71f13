#include "host/frontend/verilog/wrapper.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/prelude_sv_in.hpp"
#include "embedded/wrapper_sv_in.hpp"
#include "hil/core/clocking.hpp"
#include "hil/core/template.hpp"
#include "host/frontend/verilog/rewrite/first_values.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"
#include "host/model/design/boundary.hpp"

namespace hilt {
namespace {

std::string prelude(const VerilogCopy& copy, bool simulated) {
    std::vector<TemplateData> probes;
    probes.reserve(copy.probe_words.size());
    for (const std::size_t words : copy.probe_words) probes.push_back({{"words", words}});
    return render_template(embedded::prelude_sv_in, {{"simulated", simulated}, {"probes", probes}}) +
           copy.fault_package;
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

std::string wrapper(const VerilogCopy& copy, const DecisionTable& table, bool simulated, const Clocking& clocking) {
    const Boundary& boundary = *copy.boundary;
    std::vector<Binding> connections = boundary.connections;
    std::vector<TemplateData> links;
    std::string fault;
    std::size_t input_width = 0;
    std::size_t output_width = 0;
    const std::vector<Clock>& clocks = clocking.clocks();
    const std::size_t past_rests = Interface{.clocks = clocks}.input_width();
    for (const TopPort& port : table.ports) {
        const auto take = [&](std::size_t width) -> std::string {
            if (const auto clock = std::ranges::find(clocks, port.name, &Clock::name); clock != clocks.end())
                return fmt::format("hilt_clocks[{}]", clock - clocks.begin());
            std::size_t& offset = port.is_input ? input_width : output_width;
            offset += width;
            return fmt::format("hilt_{}[{}:{}]", port.is_input ? "in" : "out", offset - 1, offset - width);
        };
        const auto link = boundary.links.find(port.name);
        if (table.faults && &port == &table.ports.back()) {
            input_width = std::max(input_width, past_rests);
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
    std::vector<TemplateData> instances = interface_instances(boundary, copy.variant);
    instances.push_back(
        {{"code", copy.top_code + " dut"}, {"connections", connection_list(connections, copy.variant, "64'd0")}});
    return render_template(embedded::wrapper_sv_in,
                           {{"simulated", simulated},
                            {"clock_width", std::max<std::size_t>(clocks.size(), 1)},
                            {"input_width", std::max({input_width, past_rests, std::size_t{1}})},
                            {"output_width", std::max<std::size_t>(output_width, 1)},
                            {"fault", copy.fault_package.empty() ? "" : fault},
                            {"variables", variables},
                            {"resolution", boundary.resolution},
                            {"links", links},
                            {"instances", instances}});
}

SourceSet wrapped(const VerilogCopy& copy, const DecisionTable& table, bool simulated, const Clocking& clocking) {
    return {{{"prelude.sv", prelude(copy, simulated)},
             copy.printed,
             {"wrapper.sv", wrapper(copy, table, simulated, clocking)}},
            table.top_place};
}

}  // namespace

SourceSet VerilogCopy::for_synthesis(const DecisionTable& table) const {
    return wrapped(*this, table, false, Clocking());
}

SourceSet VerilogCopy::for_simulation(const DecisionTable& table, const Clocking& clocking) const {
    return wrapped(*this, table, true, clocking);
}

std::optional<bool> VerilogCopy::has_written_first_value(const std::string& name) const {
    return find_first_value(first_values, name);
}

}  // namespace hilt
