#include "host/frontend/circuit/circuit.hpp"

#include <array>

#include <fmt/format.h>

#include "host/model/text/names.hpp"

namespace hilt::circuit {

std::string to_text(Type type) {
    return type == boolean ? "bool" : fmt::format("{}int{}", type.is_signed ? "" : "u", type.width);
}

std::optional<Type> type_named(std::string_view name) {
    if (name == "bool") return boolean;
    for (const unsigned width : {8U, 16U, 32U, 64U}) {
        for (const bool is_signed : {false, true}) {
            if (const Type type{width, is_signed}; name == to_text(type)) return type;
        }
    }
    return std::nullopt;
}

std::string_view to_text(Op op) {
    static constexpr std::array names{"input", "const",   "latch", "wire", "not", "and", "or",    "xor",
                                      "iff",   "implies", "ite",   "eq",   "neq", "lt",  "leq",   "gt",
                                      "geq",   "add",     "sub",   "mul",  "div", "mod", "minus", "cast"};
    return names.at(static_cast<std::size_t>(op));
}

std::string Origin::title() const {
    return name.empty() ? label() : name;
}

std::string Origin::label() const {
    if (!name.empty()) return fmt::format("{} {}", kind, excerpt(name));
    return block ? fmt::format("{} {}", kind, *block) : kind;
}

std::vector<NetId> Circuit::nets_of(Op op) const {
    std::vector<NetId> found;
    for (NetId id = 0; id < nets.size(); ++id) {
        if (nets[id].op == op) found.push_back(id);
    }
    return found;
}

NetId Circuit::driver(NetId net) const {
    while (nets[net].op == Op::wire && !nets[net].in_component) net = nets[net].operands[0];
    return net;
}

}  // namespace hilt::circuit
