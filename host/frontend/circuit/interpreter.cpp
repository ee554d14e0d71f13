#include "host/frontend/circuit/interpreter.hpp"

#include <utility>

#include <fmt/format.h>

namespace hilt::circuit {
namespace {

__extension__ using Whole = __int128;

Whole number(std::uint64_t bits, Type type) {
    const bool negative = type.is_signed && (bits >> (type.width - 1)) != 0;
    return negative ? Whole{bits} - (Whole{1} << type.width) : Whole{bits};
}

std::uint64_t wrapped(Whole value, Type type) {
    return static_cast<std::uint64_t>(value & ((Whole{1} << type.width) - 1));
}

Whole binary(Op op, Whole a, Whole b) {
    const auto truth = [](bool holds) { return holds ? 1 : 0; };
    switch (op) {
        case Op::conjunction:
            return a & b;
        case Op::disjunction:
            return a | b;
        case Op::exclusion:
            return a ^ b;
        case Op::iff:
        case Op::eq:
            return truth(a == b);
        case Op::neq:
            return truth(a != b);
        case Op::lt:
            return truth(a < b);
        case Op::implies:
        case Op::leq:
            return truth(a <= b);
        case Op::gt:
            return truth(a > b);
        case Op::geq:
            return truth(a >= b);
        case Op::add:
            return a + b;
        case Op::sub:
            return a - b;
        case Op::mul:
            // Only the low 64 bits count, and two signed factors cannot overflow.
            return Whole{static_cast<std::int64_t>(a)} * static_cast<std::int64_t>(b);
        case Op::div:
            return b != 0 ? a / b : a < 0 ? 1 : -1;
        default:
            return b != 0 ? (a % b + b) % b : a;
    }
}

}  // namespace

Interpreter::Interpreter(const Circuit& circuit)
    : circuit_(circuit), latches_(circuit.nets_of(Op::latch)), values_(circuit.nets.size()), stored_(values_) {}

std::uint64_t Interpreter::compute(const Net& net) const {
    if (net.op == Op::constant) return net.value;
    const auto operand = [&](std::size_t index) {
        const NetId id = net.operands[index];
        return number(values_[id], circuit_.nets[id].type);
    };
    Whole result = operand(0);
    if (net.op == Op::ite) return wrapped(operand(result != 0 ? 1 : 2), net.type);
    if (net.op == Op::negation) result = 1 - result;
    if (net.op == Op::minus) result = -result;
    for (std::size_t i = 1; i < net.operands.size(); ++i) result = binary(net.op, result, operand(i));
    return wrapped(result, net.type);
}

const std::vector<std::uint64_t>& Interpreter::step(const Bits& inputs) {
    std::size_t offset = latches_.empty() ? 0 : 1;
    for (NetId id = 0; id < values_.size(); ++id) {
        const Net& net = circuit_.nets[id];
        if (net.op == Op::input) {
            values_[id] = inputs.slice(offset, net.type.width).words().front();
            offset += net.type.width;
        } else {
            values_[id] = net.op == Op::latch && !at_start_ ? stored_[id] : compute(net);
        }
    }
    for (const NetId latch : latches_) stored_[latch] = values_[*circuit_.nets[latch].next];
    at_start_ = !latches_.empty() && inputs[0];
    return values_;
}

std::string decimal(std::uint64_t bits, Type type) {
    return fmt::format("{}", number(bits, type));
}

std::unique_ptr<Oracle> make_oracle(std::shared_ptr<const Circuit> circuit, const Interface& interface) {
    return stepwise_oracle(interface, BetweenEdges::unknown(interface),
                           [circuit = std::move(circuit), width = interface.output_width()](const auto&) {
                               return [&sinks = circuit->sinks, &nets = circuit->nets, width,
                                       interpreter = Interpreter(*circuit)](const ModelStep& step) mutable {
                                   const std::vector<std::uint64_t>& values = interpreter.step(step.inputs);
                                   Bits packed(width);
                                   std::size_t offset = 0;
                                   for (const Sink& sink : sinks) {
                                       if (sink.role != Sink::Role::output) continue;
                                       packed.assign(offset, Bits(nets[sink.net].type.width, values[sink.net]));
                                       offset += nets[sink.net].type.width;
                                   }
                                   return Masked::exactly(packed);
                               };
                           });
}

}  // namespace hilt::circuit
