#include "host/frontend/circuit/verilog.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "embedded/circuit_v_in.hpp"
#include "hil/core/template.hpp"
#include "host/frontend/circuit/names.hpp"
#include "host/model/text/names.hpp"

namespace hilt::circuit {
namespace {

std::string declared(Type type) {
    return type == boolean ? "" : fmt::format("{}[{}:0] ", type.is_signed ? "signed " : "", type.width - 1);
}

std::uint64_t mask_of(Type type) {
    return ~std::uint64_t{0} >> (64 - type.width);
}

bool is_negative(std::uint64_t bits, Type type) {
    return type.is_signed && bits > mask_of(type) / 2;
}

std::string literal(std::uint64_t bits, Type type) {
    if (type == boolean) return fmt::format("1'b{}", bits);
    if (!is_negative(bits, type)) return fmt::format("{}'{}d{}", type.width, type.is_signed ? "s" : "", bits);
    const std::uint64_t size = (~bits + 1) & mask_of(type);
    if (size == bits) return fmt::format("{}'sh{:x}", type.width, bits);
    return fmt::format("(-{}'sd{})", type.width, size);
}

std::string wanted_name(const Origin& origin) {
    if (!origin.name.empty()) return origin.name;
    return origin.block ? fmt::format("{}_{}", origin.kind, *origin.block) : origin.kind + "_1";
}

/// In quotes and on one line, so that no tool takes it for code or a directive.
std::string in_comment(std::string name) {
    std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    return excerpt(name);
}

std::string comment(const Origin& origin, const std::string& name) {
    return origin.name.empty() || origin.name == name ? "" : "  // " + in_comment(origin.name);
}

class Emitter {
public:
    explicit Emitter(const Circuit& circuit) : circuit_(circuit), is_read_(circuit.nets.size()) {
        out_.nets.resize(circuit.nets.size());
        out_.sinks.resize(circuit.sinks.size());
    }

    Verilog run() {
        name_everything();
        if (!out_.clock.empty()) {
            add_port("input ", boolean, out_.clock, {});
            add_port("input ", boolean, out_.reset, {});
        }
        for (NetId id = 0; id < circuit_.nets.size(); ++id) add_net(id);
        for (std::size_t i = 0; i < circuit_.sinks.size(); ++i) add_sink(circuit_.sinks[i], out_.sinks[i]);
        for (std::size_t i = 0; i < ports_.size(); ++i)
            ports_[i].emplace_back("comma", i + 1 < ports_.size() ? "," : "");
        for (NetId id = 0; id < circuit_.nets.size(); ++id) {
            if (!is_read_[id] && circuit_.nets[id].op != Op::constant) unread_.push_back({{"name", out_.nets[id]}});
        }
        const bool orders =
            std::ranges::any_of(circuit_.nets, [](const Net& n) { return n.op >= Op::lt && n.op <= Op::geq; });
        out_.text = render_template(embedded::circuit_v_in, {{"title", in_comment(circuit_.name)},
                                                             {"top", out_.top},
                                                             {"has_state", !out_.clock.empty()},
                                                             {"orders", orders},
                                                             {"clock", out_.clock},
                                                             {"reset", out_.reset},
                                                             {"x", names_.take("dividend")},
                                                             {"y", names_.take("divisor")},
                                                             {"rest", names_.take("remainder")},
                                                             {"unused", names_.take("unused")},
                                                             {"ports", std::move(ports_)},
                                                             {"functions", std::move(functions_)},
                                                             {"registers", std::move(registers_)},
                                                             {"wires", std::move(wires_)},
                                                             {"outputs", std::move(outputs_)},
                                                             {"unread", std::move(unread_)}});
        return std::move(out_);
    }

private:
    /// Ports choose before the clock, the reset and the module, and names that need no change choose before others.
    void name_everything() {
        const auto name_some = [&](bool ports, bool named) {
            for (const bool exact : {true, false}) {
                const auto offer = [&](std::string& name, const Origin& origin, bool is_port) {
                    if (!name.empty() || is_port != ports || origin.name.empty() == named) return;
                    const std::string wanted = wanted_name(origin);
                    if (!exact || (verilog_spelling(wanted) == wanted && !names_.is_taken(wanted)))
                        name = names_.take(wanted);
                };
                const auto offer_nets = [&] {
                    for (NetId id = 0; id < circuit_.nets.size(); ++id) {
                        const Net& net = circuit_.nets[id];
                        if (net.op != Op::constant) offer(out_.nets[id], net.origin, net.op == Op::input);
                    }
                };
                if (ports) offer_nets();
                for (std::size_t i = 0; i < circuit_.sinks.size(); ++i) {
                    offer(out_.sinks[i], circuit_.sinks[i].origin, circuit_.sinks[i].role == Sink::Role::output);
                }
                if (!ports) offer_nets();
            }
        };
        name_some(true, true);
        name_some(true, false);
        if (circuit_.has_state()) {
            out_.clock = names_.take("clk");
            out_.reset = names_.take("rst");
        }
        const std::string top = verilog_spelling(circuit_.name);
        out_.top = names_.take(names_.is_taken(top) ? top + "_circuit" : top);
        name_some(false, true);
        name_some(false, false);
    }

    void add_port(std::string direction, Type type, const std::string& name, const Origin& origin) {
        const std::string remark = comment(origin, name);
        if (!remark.empty()) out_.renamed.push_back(fmt::format("{} is {}", excerpt(origin.name), name));
        ports_.push_back(
            {{"direction", std::move(direction)}, {"type", declared(type)}, {"name", name}, {"comment", remark}});
    }

    void add_wire(Type type, const std::string& name, std::string value, std::string remark) {
        wires_.push_back(
            {{"type", declared(type)}, {"name", name}, {"value", std::move(value)}, {"comment", std::move(remark)}});
    }

    void add_register(Type type, const std::string& name, std::string init, std::string next, std::string remark) {
        registers_.push_back({{"type", declared(type)},
                              {"name", name},
                              {"init", std::move(init)},
                              {"next", std::move(next)},
                              {"comment", std::move(remark)}});
    }

    std::string read(NetId id) {
        is_read_[id] = true;
        const Net& net = circuit_.nets[id];
        return net.op == Op::constant ? literal(net.value, net.type) : out_.nets[id];
    }

    void add_net(NetId id) {
        const Net& net = circuit_.nets[id];
        const std::string& name = out_.nets[id];
        if (net.op == Op::constant) {
            out_.nets[id] = read(id);
        } else if (net.op == Op::input) {
            add_port("input ", net.type, name, net.origin);
        } else if (net.op != Op::latch) {
            add_wire(net.type, name, expression(net), comment(net.origin, name));
        } else if (const NetId init = circuit_.driver(net.operands[0]); circuit_.nets[init].op == Op::constant) {
            add_register(net.type, name, read(init), read(*net.next), comment(net.origin, name));
        } else {
            // Its first value is known only in step 0, which comes after the reset.
            if (first_step_.empty()) {
                first_step_ = names_.take("first_step");
                add_register(boolean, first_step_, "1'b1", "1'b0", "");
            }
            const std::string held = names_.take(name + "_q");
            add_register(net.type, held, literal(0, net.type), read(*net.next), "");
            add_wire(net.type, name, fmt::format("{} ? {} : {}", first_step_, read(net.operands[0]), held),
                     comment(net.origin, name));
        }
    }

    void add_sink(const Sink& sink, const std::string& name) {
        const Type type = circuit_.nets[sink.net].type;
        if (sink.role == Sink::Role::output) {
            add_port("output", type, name, sink.origin);
            outputs_.push_back({{"name", name}, {"value", read(sink.net)}});
            return;
        }
        add_wire(type, name, read(sink.net),
                 fmt::format("  // The {} {}.", sink.origin.kind, in_comment(sink.origin.title())));
        unread_.push_back({{"name", name}});
    }

    std::string cast(NetId id, Type to) {
        const Net& source = circuit_.nets[id];
        const Type from = source.type;
        if (source.op == Op::constant) {
            const std::uint64_t extension = is_negative(source.value, from) ? ~mask_of(from) : 0;
            return literal((source.value | extension) & mask_of(to), to);
        }
        if (to.width < from.width) return fmt::format("{}[{}:0]", out_.nets[id], to.width - 1);
        std::string name = read(id);
        if (to.width == from.width) return name;
        if (!from.is_signed) return fmt::format("{{{}'d0, {}}}", to.width - from.width, name);
        return fmt::format("{{{{{0}{{{1}[{2}]}}}}, {1}}}", to.width - from.width, name, from.width - 1);
    }

    const std::string& function_for(Op op, Type type) {
        std::string& name = function_names_[{op, type}];
        if (!name.empty()) return name;
        name = names_.take(fmt::format("{}_{}", to_text(op), to_text(type)));
        functions_.push_back({{"name", name},
                              {"type", declared(type)},
                              {"signed", type.is_signed},
                              {"divides", op == Op::div},
                              {"ones", fmt::format("{}'h{:x}", type.width, mask_of(type))}});
        return name;
    }

    std::string expression(const Net& net) {
        static const std::map<Op, std::string_view> infix{
            {Op::conjunction, "&&"}, {Op::disjunction, "||"}, {Op::exclusion, "^"}, {Op::iff, "~^"}, {Op::eq, "=="},
            {Op::neq, "!="},         {Op::lt, "<"},           {Op::leq, "<="},      {Op::gt, ">"},   {Op::geq, ">="},
            {Op::add, "+"},          {Op::sub, "-"},          {Op::mul, "*"}};
        if (net.op == Op::cast) return cast(net.operands[0], net.type);
        const auto operand = [&](std::size_t index) { return read(net.operands[index]); };
        std::string text = operand(0);
        if (net.op == Op::negation) return "!" + text;
        if (net.op == Op::minus) return "-" + text;
        if (net.op == Op::implies) return fmt::format("!{} || {}", text, operand(1));
        if (net.op == Op::ite) return fmt::format("{} ? {} : {}", text, operand(1), operand(2));
        if (net.op == Op::div || net.op == Op::mod)
            return fmt::format("{}({}, {})", function_for(net.op, net.type), text, operand(1));
        for (std::size_t i = 1; i < net.operands.size(); ++i) {
            text += fmt::format("{}{} {}", i % 6 == 0 ? "\n      " : " ", infix.at(net.op), operand(i));
        }
        return text;
    }

    const Circuit& circuit_;
    Verilog out_;
    Names names_;
    std::vector<bool> is_read_;  ///< In all its bits.
    std::string first_step_;
    std::map<std::pair<Op, Type>, std::string> function_names_;
    std::vector<TemplateData> ports_, functions_, registers_, wires_, outputs_, unread_;
};

}  // namespace

Verilog to_verilog(const Circuit& circuit) {
    return Emitter(circuit).run();
}

}  // namespace hilt::circuit
