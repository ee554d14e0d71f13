#include "host/frontend/circuit/tautology.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>

namespace hilt::circuit {

Tautologies::Tautologies(const Circuit& circuit)
    : circuit_(circuit), is_free_(circuit.nets.size()), values_(circuit.nets.size()), sat_(aig_, Deadline()) {
    const auto mark = [&](NetId id) {
        const NetId driver = circuit.driver(id);
        const Op op = circuit.nets[driver].op;
        if (op != Op::negation && op != Op::constant) is_free_[driver] = true;
    };
    for (NetId id = 0; id < circuit.nets.size(); ++id) {
        const Net& net = circuit.nets[id];
        if (net.op == Op::input || net.op == Op::latch || net.in_component || !net.origin.name.empty()) mark(id);
    }
    for (const Decision& decision : circuit.decisions) mark(decision.net);
}

bool Tautologies::can_fail(std::span<const Claim> claims) {
    constexpr int most_conflicts = 100'000;
    return std::ranges::any_of(claims, [&](const Claim& claim) {
        const Net& net = circuit_.nets[claim.first];
        if (net.op == Op::input || net.op == Op::latch || net.in_component) return true;
        build_operands(claim.first);
        return sat_.solve(gate_value(net).front().is(!claim.second), most_conflicts) == Answer::yes;
    });
}

void Tautologies::build_operands(NetId id) {
    const auto is_open = [&](NetId net) { return values_[net].empty(); };
    for (std::vector<NetId> pending = circuit_.nets[id].operands; !pending.empty();) {
        const NetId next = pending.back();
        const Net& net = circuit_.nets[next];
        if (!is_open(next)) {
            pending.pop_back();
        } else if (is_free_[next]) {
            values_[next] = any_value(net.type);
        } else if (std::ranges::none_of(net.operands, is_open)) {
            values_[next] = gate_value(net);
        } else {
            std::ranges::copy_if(net.operands, std::back_inserter(pending), is_open);
        }
    }
}

Word Tautologies::any_value(Type type) {
    Word word(type.width);
    std::ranges::generate(word, [&] { return aig_.add_input(); });
    return word;
}

Word Tautologies::gate_value(const Net& net) {
    const auto operand = [&](std::size_t index) -> const Word& { return values_[net.operands[index]]; };
    switch (net.op) {
        case Op::constant:
            return constant_word(net.value, net.type.width);
        case Op::wire:
        case Op::cast:
            return resized(operand(0), net.type.width, circuit_.nets[net.operands[0]].type.is_signed);
        case Op::ite:
            return chosen(aig_, operand(0).front(), operand(1), operand(2));
        case Op::add:
            return sum(aig_, operand(0), operand(1));
        case Op::sub:
            return difference(aig_, operand(0), operand(1));
        case Op::minus:
            return difference(aig_, Word(net.type.width), operand(0));
        // The solver could not see through these.
        case Op::mul:
        case Op::div:
        case Op::mod:
            return any_value(net.type);
        default:
            return {truth_value(net)};
    }
}

Lit Tautologies::truth_value(const Net& net) {
    const Word& first = values_[net.operands.front()];
    const Word& last = values_[net.operands.back()];
    const bool is_signed = circuit_.nets[net.operands.front()].type.is_signed;
    Word bits;
    for (const NetId id : net.operands) bits.push_back(values_[id].front());
    switch (net.op) {
        case Op::negation:
            return !bits.front();
        case Op::conjunction:
            return aig_.all(bits);
        case Op::disjunction:
            return aig_.any(bits);
        case Op::exclusion: {
            Lit parity = never;
            for (const Lit bit : bits) parity = aig_.differ(parity, bit);
            return parity;
        }
        case Op::implies:
            return aig_.either(!bits.front(), bits.back());
        case Op::lt:
        case Op::geq:
            return less(aig_, first, last, is_signed).is(net.op == Op::lt);
        case Op::gt:
        case Op::leq:
            return less(aig_, last, first, is_signed).is(net.op == Op::gt);
        default:
            return equal(aig_, first, last).is(net.op != Op::neq);
    }
}

}  // namespace hilt::circuit
