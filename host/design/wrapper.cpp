#include "host/design/wrapper.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "embedded/prelude_sv_in.hpp"
#include "embedded/wrapper_sv_in.hpp"
#include "hil/core/template.hpp"

namespace hilt {
namespace {

std::string prelude(const Copies& copies, bool simulated) {
    std::set<std::size_t> sizes;
    for (const Point& point : copies.points) sizes.insert(words_for(point.conditions.size() + 1));
    if (copies.predicate_count > 0) sizes.insert(words_for(copies.predicate_count + 1));
    std::vector<TemplateData> probes;
    probes.reserve(sizes.size());
    for (const std::size_t words : sizes) probes.push_back({{"words", words}});
    return render_template(embedded::prelude_sv_in, {{"simulated", simulated}, {"probes", probes}}) +
           (copies.faults ? copies.faults->package : "");
}

std::string wrapper(const Copies& copies, Variant variant, bool simulated, const Clock& clock) {
    std::vector<TemplateData> connections;
    if (variant == Variant::instrumented) {
        connections.push_back({{"name", "hilt__sample"}, {"value", "hilt_sample"}});
        connections.push_back({{"name", "hilt__edge"}, {"value", "hilt_edge"}});
        connections.push_back({{"name", "hilt__scope"}, {"value", "64'd0"}});
    }
    std::vector<TemplateData> arrays;
    std::string fault;
    std::size_t input_width = 0;
    std::size_t output_width = 0;
    for (const TopPort& port : copies.ports) {
        const auto take = [&](std::size_t width) {
            std::size_t& offset = port.is_input ? input_width : output_width;
            offset += width;
            return fmt::format("hilt_{}[{}:{}]", port.is_input ? "in" : "out", offset - 1, offset - width);
        };
        std::string value = fmt::format("hilt__array{}", arrays.size());
        if (copies.faults && &port == &copies.ports.back()) {
            fault = take(port.width);
            continue;
        }
        if (port.name == clock.name) {
            value = "hilt_clock";
        } else if (port.elements.empty()) {
            value = take(port.width);
        } else {
            std::vector<TemplateData> elements;
            for (const std::string& subscripts : port.elements) {
                std::string target = value + subscripts;
                std::string source = take(port.width / port.elements.size());
                if (!port.is_input) target.swap(source);
                elements.push_back({{"target", target}, {"source", source}});
            }
            arrays.push_back({{"type", port.element_type},
                              {"name", value},
                              {"dimensions", port.dimensions},
                              {"elements", elements}});
        }
        connections.push_back({{"name", port.code}, {"value", value}});
    }
    return render_template(embedded::wrapper_sv_in, {{"simulated", simulated},
                                                     {"edge", clock.rising ? "posedge" : "negedge"},
                                                     {"input_width", std::max<std::size_t>(input_width, 1)},
                                                     {"output_width", std::max<std::size_t>(output_width, 1)},
                                                     {"arrays", arrays},
                                                     {"fault", fault},
                                                     {"top", copies.top_code},
                                                     {"connections", connections}});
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
