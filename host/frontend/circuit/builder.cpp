#include "host/frontend/circuit/builder.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

namespace hilt::circuit {
namespace {

constexpr Type int64{64, true};

Number least_of(Type type) {
    return type.is_signed ? -(Number{1} << (type.width - 1)) : 0;
}

Number most_of(Type type) {
    return (Number{1} << (type.width - (type.is_signed ? 1 : 0))) - 1;
}

Error error_at(const Origin& origin, std::string_view message, std::string hint) {
    return input_error("bad-circuit"_name, origin.place, fmt::format("{}: {}", origin.label(), message),
                       std::move(hint));
}

void require_fit(Number value, Type type, const Origin& origin) {
    if (value >= least_of(type) && value <= most_of(type)) return;
    throw error_at(origin, fmt::format("{} does not fit {}", value, to_text(type)),
                   fmt::format("{} holds {} to {}", to_text(type), least_of(type), most_of(type)));
}

Error untyped_undefined(const Origin& user) {
    return error_at(user, "the type of its undefined input is not known", "give the '?' constant a type");
}

bool is_boolean_gate(const Net& net) {
    return net.type == boolean && !net.in_component && net.op != Op::wire &&
           (is_logic(net.op) || is_comparison(net.op));
}

std::vector<Decision> default_decisions(const Circuit& circuit) {
    std::vector<Decision> decisions;
    std::set<NetId> seen;
    const auto consider = [&](NetId id, const Origin& user) {
        id = circuit.driver(id);
        if (is_boolean_gate(circuit.nets[id]) && seen.insert(id).second)
            decisions.push_back({.net = id, .origin = user});
    };
    for (const Sink& sink : circuit.sinks) {
        if (sink.role == Sink::Role::output) consider(sink.net, sink.origin);
    }
    for (const Net& latch : circuit.nets) {
        if (latch.op != Op::latch || latch.in_component) continue;
        for (const auto& [id, port] : {std::pair(latch.operands[0], "init"), std::pair(*latch.next, "next")}) {
            Origin origin = circuit.nets[circuit.driver(id)].origin;
            if (origin.name.empty()) origin.name = fmt::format("{}.{}", latch.origin.title(), port);
            if (origin.place.file.empty()) origin.place = latch.origin.place;
            consider(id, origin);
        }
    }
    return decisions;
}

}  // namespace

std::vector<std::string> ports_of(Op op, std::size_t count) {
    if (op == Op::ite) return {"if", "then", "else"};
    if (count == 1) return {"in"};
    if (count == 2) return {"a", "b"};
    std::vector<std::string> ports;
    ports.reserve(count);
    for (std::size_t i = 0; i < count; ++i) ports.push_back(fmt::format("in{}", i));
    return ports;
}

NetId Builder::add(Net net) {
    if (circuit_.nets.size() >= most_nets) {
        throw error_at(net.origin, fmt::format("the circuit has more than {} nets", most_nets),
                       "test its parts one at a time");
    }
    circuit_.nets.push_back(std::move(net));
    return static_cast<NetId>(circuit_.nets.size() - 1);
}

NetId Builder::input(Type type, Origin origin) {
    return add({.op = Op::input, .type = type, .origin = std::move(origin)});
}

NetId Builder::constant(std::optional<Type> type, Number value, Origin origin) {
    const Type held = type.value_or(Type{64, value <= most_of(int64)});
    require_fit(value, held, origin);
    const auto bits = static_cast<std::uint64_t>(value & most_of({held.width}));
    const NetId id = add({.op = Op::constant, .type = held, .value = bits, .origin = std::move(origin)});
    if (!type) untyped_[id] = {value, value};
    return id;
}

NetId Builder::undefined(Origin origin) {
    // Nothing reads this net: typed() gives an input in its place.
    const NetId id = constant(boolean, 0, std::move(origin));
    undefined_.try_emplace(id);
    return id;
}

NetId Builder::typed(NetId net, Type type, const Origin& user, std::string_view port) {
    const Origin source = circuit_.nets[net].origin;
    if (is_undefined(net)) {
        std::map<Type, NetId>& inputs = undefined_[net];
        if (!inputs.contains(type)) inputs[type] = input(type, source);
        return inputs[type];
    }
    if (has_type(net) && circuit_.nets[net].type == type) return net;
    if (has_type(net) || type == boolean) {
        const std::string actual = has_type(net) ? to_text(circuit_.nets[net].type) : "a number";
        throw error_at(
            user, fmt::format("its input '{}' must be {}, but {} is {}", port, to_text(type), source.label(), actual),
            type == boolean ? "compare the number with another" : fmt::format("cast it to {}", to_text(type)));
    }
    const auto [least, most] = untyped_.at(net);
    require_fit(least, type, user);
    require_fit(most, type, user);
    if (least == most) return constant(type, least, source);
    return add({.op = Op::cast, .type = type, .operands = {net}, .origin = {.kind = "cast", .place = source.place}});
}

Builder::Range Builder::range_of(const Net& net) const {
    Range all = untyped_.at(net.operands[net.op == Op::ite ? 1 : 0]);
    const auto check = [&] {
        require_fit(all.least, int64, net.origin);
        require_fit(all.most, int64, net.origin);
    };
    if (net.op == Op::minus) all = {-all.most, -all.least};
    for (std::size_t i = 1; i < net.operands.size(); ++i) {
        const auto [a, b] = all;
        const auto [c, d] = untyped_.at(net.operands[i]);
        // Whole numbers and bit vectors divide alike only there.
        if ((net.op == Op::div || net.op == Op::mod) && (a < 0 || c <= 0)) {
            throw error_at(net.origin,
                           "numbers without a type divide only if neither is negative and the divisor is not 0",
                           "give one of them a type");
        }
        if (net.op == Op::ite) all = {std::min(a, c), std::max(b, d)};
        if (net.op == Op::add) all = {a + c, b + d};
        if (net.op == Op::sub) all = {a - d, b - c};
        if (net.op == Op::mul) all = {std::min({a * c, a * d, b * c, b * d}), std::max({a * c, a * d, b * c, b * d})};
        if (net.op == Op::div) all = {a / d, b / c};
        if (net.op == Op::mod) all = a == b && c == d ? Range{a % c, a % c} : Range{0, std::min(b, d - 1)};
        check();
    }
    check();
    return all;
}

NetId Builder::untyped_gate(Net net, std::size_t first) {
    for (std::size_t i = first; i < net.operands.size(); ++i) {
        if (is_undefined(net.operands[i])) throw untyped_undefined(net.origin);
        require_fit(untyped_.at(net.operands[i]).most, int64, net.origin);
    }
    if (is_comparison(net.op)) return add(std::move(net));
    const Range range = range_of(net);
    net.type = int64;
    const NetId id = add(std::move(net));
    untyped_[id] = range;
    return id;
}

NetId Builder::gate(Op op, std::vector<NetId> operands, Origin origin) {
    if (op == Op::wire && !has_type(operands[0])) return operands[0];
    const std::vector<std::string> ports = ports_of(op, operands.size());
    Net net{.op = op, .operands = std::move(operands), .origin = std::move(origin)};
    const std::size_t first = op == Op::ite ? 1 : 0;
    if (op == Op::ite) net.operands[0] = typed(net.operands[0], boolean, net.origin, ports[0]);

    Type type = boolean;
    if (!is_logic(op) || op == Op::ite || op == Op::wire) {
        const auto model = std::find_if(net.operands.begin() + static_cast<std::ptrdiff_t>(first), net.operands.end(),
                                        [&](NetId id) { return has_type(id); });
        if (model == net.operands.end()) return untyped_gate(std::move(net), first);
        type = circuit_.nets[*model].type;
        if (type == boolean && !is_logic(op) && op != Op::eq && op != Op::neq) {
            throw error_at(net.origin,
                           fmt::format("it needs numbers, but {} is bool", circuit_.nets[*model].origin.label()),
                           "cast that to an integer type");
        }
    }
    for (std::size_t i = first; i < ports.size(); ++i)
        net.operands[i] = typed(net.operands[i], type, net.origin, ports[i]);
    net.type = is_comparison(op) ? boolean : type;
    return add(std::move(net));
}

NetId Builder::cast(Type type, NetId operand, Origin origin) {
    if (type == boolean) throw error_at(origin, "nothing can be cast to bool", "compare the number with 0");
    if (is_undefined(operand)) operand = typed(operand, type, origin, "in");
    return add({.op = Op::cast, .type = type, .operands = {operand}, .origin = std::move(origin)});
}

NetId Builder::latch(Type type, NetId init, Origin origin) {
    init = typed(init, type, origin, "init");
    return add({.op = Op::latch, .type = type, .operands = {init}, .origin = std::move(origin)});
}

void Builder::set_next(NetId latch, NetId next) {
    const Net net = circuit_.nets[latch];
    if (net.op != Op::latch) throw error_at(net.origin, "it is not a latch", "only a latch has a next value");
    if (net.next) throw error_at(net.origin, "it already has a next value", "choose between the two with ite");
    next = typed(next, net.type, net.origin, "next");
    circuit_.nets[latch].next = next;
}

void Builder::sink(Sink::Role role, NetId net, Origin origin) {
    if (role != Sink::Role::output) net = typed(net, boolean, origin, "in");
    if (is_undefined(net)) throw untyped_undefined(origin);
    circuit_.sinks.push_back({role, net, std::move(origin)});
}

void Builder::decision(Decision decision) {
    if (!has_type(decision.net) || circuit_.nets[decision.net].type != boolean) {
        throw error_at(decision.origin, "it is not a boolean, so it cannot be a decision",
                       "choose a gate or a comparison");
    }
    circuit_.decisions.push_back(std::move(decision));
}

std::vector<Sink> Builder::instance(const Circuit& inner, const std::vector<NetId>& inputs, const Origin& origin) {
    const std::vector<NetId> pins = inner.nets_of(Op::input);
    std::map<NetId, NetId> drivers;
    for (std::size_t i = 0; i < pins.size(); ++i) {
        const Net& pin = inner.nets[pins[i]];
        drivers[pins[i]] = typed(inputs.at(i), pin.type, origin, pin.origin.name);
    }
    const auto base = static_cast<NetId>(circuit_.nets.size());
    const auto prefix = [&](Origin& part) {
        if (!part.name.empty()) part.name = fmt::format("{}.{}", origin.name, part.name);
    };
    for (NetId id = 0; id < inner.nets.size(); ++id) {
        Net net = inner.nets[id];
        for (NetId& operand : net.operands) operand += base;
        if (net.next) *net.next += base;
        if (net.op == Op::input) {
            net.op = Op::wire;
            net.operands = {drivers.at(id)};
        }
        prefix(net.origin);
        add(std::move(net));
    }
    for (Decision decision : inner.decisions) {
        decision.net += base;
        for (NetId& stop : decision.stops) stop += base;
        prefix(decision.origin);
        circuit_.decisions.push_back(std::move(decision));
    }
    std::vector<Sink> outputs;
    for (Sink sink : inner.sinks) {
        sink.net += base;
        if (sink.role != Sink::Role::output) prefix(sink.origin);
        (sink.role == Sink::Role::output ? outputs : circuit_.sinks).push_back(std::move(sink));
    }
    return outputs;
}

void Builder::seal_component(NetId first) {
    for (NetId id = first; id < circuit_.nets.size(); ++id) circuit_.nets[id].in_component = true;
}

Circuit Builder::finish() const {
    for (const Net& net : circuit_.nets) {
        if (net.op == Op::latch && !net.next) throw error_at(net.origin, "it has no next value", "give it one");
    }
    Circuit circuit = circuit_;
    if (circuit.decisions.empty()) circuit.decisions = default_decisions(circuit);
    return circuit;
}

std::vector<NetId> Builder::loose_gates() const {
    std::vector<bool> is_read(circuit_.nets.size());
    for (const Sink& sink : circuit_.sinks) is_read[sink.net] = true;
    for (const Net& net : circuit_.nets) {
        if (net.next) is_read[*net.next] = true;
    }
    std::vector<NetId> loose;
    for (auto id = static_cast<NetId>(circuit_.nets.size()); id-- > 0;) {
        const Net& net = circuit_.nets[id];
        if (!is_read[id] && has_type(id) && is_boolean_gate(net)) loose.push_back(id);
        if (!is_read[id] && net.op == Op::wire) continue;
        for (const NetId operand : net.operands) is_read[operand] = true;
    }
    std::ranges::reverse(loose);
    return loose;
}

}  // namespace hilt::circuit
