#include <algorithm>

#include <fmt/format.h>
#include <hilt/v1/circuit.hpp>

#include "hil/core/cache.hpp"
#include "host/app/library/states.hpp"
#include "host/frontend/circuit/builder.hpp"
#include "host/frontend/circuit/decisions.hpp"
#include "host/frontend/circuit/emit.hpp"
#include "host/frontend/circuit/verilog.hpp"
#include "host/frontend/load.hpp"
#include "host/model/text/names.hpp"

namespace hilt::v1 {

using circuit::NetId;
using circuit::Op;
using SharedBuilder = std::shared_ptr<circuit::Builder>;

struct Net::State {
    SharedBuilder builder;  ///< Null for a constant that is in no circuit yet.
    NetId id = 0;
    circuit::Number value = 0;
    bool is_boolean = false;
};

struct Circuit::State {
    SharedBuilder builder;
};

namespace {

using Role = circuit::Sink::Role;

circuit::Type type_of(NetType type) {
    if (type == NetType::boolean) return circuit::boolean;
    const unsigned index = static_cast<unsigned>(type) - 1;
    return {8U << (index % 4), index < 4};
}

circuit::Origin origin_of(std::string name, std::string kind, Circuit::Where where) {
    return {std::move(name), std::move(kind), {where.file_name(), where.line()}};
}

Error fault(const circuit::Origin& origin, std::string_view message, std::string hint) {
    return Error(
        input_error("bad-circuit"_name, origin.place, fmt::format("{}: {}", origin.label(), message), std::move(hint))
            .what());
}

NetId id_in(const SharedBuilder& builder, const Net& net, const circuit::Origin& user) {
    const auto& state = Access::state(net);
    if (state.builder == builder) return state.id;
    if (state.builder) throw fault(user, "it is given a net of another circuit", "join circuits with instance()");
    return builder->constant(state.is_boolean ? std::optional(circuit::boolean) : std::nullopt, state.value,
                             {.kind = "a constant"});
}

/// The net that `make` adds.
template <typename Make>
Net added(const SharedBuilder& builder, const Make& make) {
    return Access::make<Net>(builder, guarded(make));
}

const SharedBuilder& builder_of(const std::vector<Net>& nets) {
    for (const Net& net : nets) {
        if (Access::state(net).builder) return Access::state(net).builder;
    }
    throw misuse("plain numbers belong to no circuit", "make a net of one with Circuit::constant()");
}

Net gate(Op op, const std::vector<Net>& operands) {
    const SharedBuilder& builder = builder_of(operands);
    return added(builder, [&] {
        const circuit::Origin origin{.kind = std::string(to_text(op))};
        std::vector<NetId> ids;
        ids.reserve(operands.size());
        for (const Net& operand : operands) ids.push_back(id_in(builder, operand, origin));
        return builder->gate(op, std::move(ids), origin);
    });
}

void add_sink(const SharedBuilder& builder, Role role, const Net& net, const circuit::Origin& origin) {
    for (const circuit::Sink& sink : builder->so_far().sinks) {
        if (sink.role == role && sink.origin.name == origin.name)
            throw fault(origin, "there is one already", "choose another name");
    }
    guarded([&] { builder->sink(role, id_in(builder, net, origin), origin); });
}

}  // namespace

Net::Net(std::uint64_t bits, bool is_signed, bool is_boolean)
    : Net(Access::make<Net>(nullptr, NetId{0},
                            is_signed ? circuit::Number{static_cast<std::int64_t>(bits)} : circuit::Number{bits},
                            is_boolean)) {}

Net Net::named(const std::string& name, std::source_location where) const {
    const SharedBuilder builder = builder_of({*this});
    circuit::Origin& origin = builder->origin_of(state_->id);
    // A second name must not rename a port or a latch.
    if (!origin.name.empty()) {
        return added(builder, [&] { return builder->gate(Op::wire, {state_->id}, origin_of(name, "net", where)); });
    }
    origin = origin_of(name, origin.kind, where);
    return *this;
}

Net Net::cast(NetType type) const {
    const SharedBuilder builder = builder_of({*this});
    return added(builder, [&] { return builder->cast(type_of(type), state_->id, {.kind = "cast"}); });
}

// clang-format off
Net operator!(const Net& a) { return gate(Op::negation, {a}); }
Net operator&&(const Net& a, const Net& b) { return gate(Op::conjunction, {a, b}); }
Net operator||(const Net& a, const Net& b) { return gate(Op::disjunction, {a, b}); }
Net operator^(const Net& a, const Net& b) { return gate(Op::exclusion, {a, b}); }
Net iff(const Net& a, const Net& b) { return gate(Op::iff, {a, b}); }
Net implies(const Net& a, const Net& b) { return gate(Op::implies, {a, b}); }
Net ite(const Net& condition, const Net& a, const Net& b) { return gate(Op::ite, {condition, a, b}); }
Net operator==(const Net& a, const Net& b) { return gate(Op::eq, {a, b}); }
Net operator!=(const Net& a, const Net& b) { return gate(Op::neq, {a, b}); }
Net operator<(const Net& a, const Net& b) { return gate(Op::lt, {a, b}); }
Net operator<=(const Net& a, const Net& b) { return gate(Op::leq, {a, b}); }
Net operator>(const Net& a, const Net& b) { return gate(Op::gt, {a, b}); }
Net operator>=(const Net& a, const Net& b) { return gate(Op::geq, {a, b}); }
Net operator-(const Net& a) { return gate(Op::minus, {a}); }
Net operator+(const Net& a, const Net& b) { return gate(Op::add, {a, b}); }
Net operator-(const Net& a, const Net& b) { return gate(Op::sub, {a, b}); }
Net operator*(const Net& a, const Net& b) { return gate(Op::mul, {a, b}); }
Net operator/(const Net& a, const Net& b) { return gate(Op::div, {a, b}); }
Net operator%(const Net& a, const Net& b) { return gate(Op::mod, {a, b}); }
// clang-format on

Circuit::Circuit(std::string name)
    : state_(std::make_shared<State>(std::make_shared<circuit::Builder>(std::move(name)))) {}

Net Circuit::input(const std::string& name, NetType type, Where where) {
    const SharedBuilder& builder = state_->builder;
    const circuit::Origin origin = origin_of(name, "input", where);
    for (const circuit::Net& net : builder->so_far().nets) {
        if (net.op == Op::input && net.origin.name == name)
            throw fault(origin, "there is one already", "choose another name");
    }
    return added(builder, [&] { return builder->input(type_of(type), origin); });
}

Net Circuit::constant(NetType type, const Net& value, Where where) {
    const SharedBuilder& builder = state_->builder;
    const circuit::Origin origin = origin_of("", "constant", where);
    return added(builder,
                 [&] { return builder->typed(id_in(builder, value, origin), type_of(type), origin, "value"); });
}

Net Circuit::latch(const std::string& name, NetType type, const Net& init, Where where) {
    const SharedBuilder& builder = state_->builder;
    const circuit::Origin origin = origin_of(name, "latch", where);
    return added(builder, [&] { return builder->latch(type_of(type), id_in(builder, init, origin), origin); });
}

void Circuit::set_next(const Net& latch, const Net& next, Where where) {
    const SharedBuilder& builder = state_->builder;
    const circuit::Origin origin = origin_of("", "set_next", where);
    guarded([&] { builder->set_next(id_in(builder, latch, origin), id_in(builder, next, origin)); });
}

void Circuit::output(const std::string& name, const Net& net, Where where) {
    add_sink(state_->builder, Role::output, net, origin_of(name, "output", where));
}

void Circuit::assertion(const std::string& name, const Net& net, Where where) {
    add_sink(state_->builder, Role::assertion, net, origin_of(name, "assertion", where));
}

void Circuit::target(const std::string& name, const Net& net, Where where) {
    add_sink(state_->builder, Role::target, net, origin_of(name, "target", where));
}

void Circuit::assumption(const std::string& name, const Net& net, Where where) {
    add_sink(state_->builder, Role::assumption, net, origin_of(name, "assumption", where));
}

void Circuit::decision(const std::string& name, const Net& net, const std::vector<Net>& conditions, Where where) {
    const SharedBuilder& builder = state_->builder;
    guarded([&] {
        circuit::Decision decision{.origin = origin_of(name, "decision", where)};
        decision.net = id_in(builder, net, decision.origin);
        for (const Net& condition : conditions) decision.stops.push_back(id_in(builder, condition, decision.origin));
        const std::vector<NetId> found = logic_of(builder->so_far(), decision).conditions;
        for (const NetId stop : decision.stops) {
            if (std::ranges::find(found, stop) != found.end()) continue;
            throw fault(decision.origin,
                        fmt::format("{} is not one of its conditions", builder->origin_of(stop).label()),
                        "only boolean operators may lie between a decision and a condition");
        }
        builder->decision(std::move(decision));
    });
}

std::map<std::string, Net> Circuit::instance(const std::string& name, const Circuit& inner,
                                             const std::map<std::string, Net>& inputs, Where where) {
    const SharedBuilder& builder = state_->builder;
    const circuit::Origin origin = origin_of(name, "instance", where);
    return guarded([&] {
        circuit::Circuit copy = inner.state_->builder->finish();
        copy.decisions = inner.state_->builder->so_far().decisions;
        std::vector<std::string> pins;
        for (const NetId pin : copy.nets_of(Op::input)) pins.push_back(copy.nets[pin].origin.name);
        for (const auto& [pin, net] : inputs) {
            if (std::ranges::find(pins, pin) != pins.end()) continue;
            throw fault(origin, fmt::format("it has no input {}", excerpt(pin)),
                        did_you_mean(pin, pins, "leave it out"));
        }
        std::vector<NetId> drivers;
        for (const std::string& pin : pins) {
            if (!inputs.contains(pin))
                throw fault(origin, fmt::format("its input {} is not wired", excerpt(pin)), "give it a net");
            drivers.push_back(id_in(builder, inputs.at(pin), origin));
        }
        std::map<std::string, Net> outputs;
        for (const circuit::Sink& output : builder->instance(copy, drivers, origin)) {
            outputs.emplace(output.origin.name, Access::make<Net>(builder, output.net));
        }
        return outputs;
    });
}

std::string Circuit::verilog() const {
    return guarded([&] { return to_verilog(state_->builder->finish()).text; });
}

Design Circuit::design(const std::vector<std::string>& words) const {
    return guarded([&] {
        Emitted emitted = emit(state_->builder->finish());
        const DesignOptions& own = emitted.design;
        // Options, and later those of targets, are read as they would be for a file.
        const SourceText& source = own.texts.front();
        const fs::path folder = cached_build("circuit", {source.text},
                                             [&](const fs::path& to) { write_file(to / source.name, source.text); });
        std::vector<std::string> all{(folder / source.name).string(), "--top", own.top};
        if (own.no_reset) all.emplace_back("--no-reset");
        if (!own.no_reset)
            all.insert(all.end(), {"--clock", own.clocks.front().name, "--reset", own.resets_high.front()});
        all.insert(all.end(), words.begin(), words.end());

        const Design design(std::move(all));
        auto& state = Access::state(design);
        DesignOptions& options = state.project.design;
        options.decisions = own.decisions;
        options.predicates.insert(options.predicates.end(), own.predicates.begin(), own.predicates.end());
        state.design = load_design(options);
        warn_once(design, emitted.warnings);
        state.project.emitted = std::move(emitted);
        return design;
    });
}

}  // namespace hilt::v1
