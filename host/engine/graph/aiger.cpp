#include "host/engine/graph/aiger.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "hil/core/error.hpp"

namespace hilt {
namespace {

void put_delta(std::string& out, std::uint32_t delta) {
    for (; delta >= 0x80; delta >>= 7U) out += static_cast<char>((delta & 0x7fU) | 0x80U);
    out += static_cast<char>(delta);
}

void expect(bool condition) {
    if (!condition)
        throw tool_error("bad-tool-output"_name, "ABC wrote a circuit that hilt cannot read",
                         "check the free disk space");
}

std::uint32_t get_delta(std::istream& in) {
    std::uint32_t delta = 0;
    for (unsigned shift = 0;; shift += 7) {
        const auto byte = static_cast<std::uint32_t>(in.get());
        expect(in.good() && shift < 32);
        delta |= (byte & 0x7fU) << shift;
        if (byte < 0x80) return delta;
    }
}

std::vector<std::uint32_t> get_lines(std::istream& in, std::size_t count) {
    std::vector<std::uint32_t> codes(count);
    for (std::uint32_t& code : codes) expect((in >> code) && in.get() == '\n');
    return codes;
}

}  // namespace

std::string to_aiger(const Circuit& circuit) {
    const Aig& aig = circuit.aig;
    std::vector<Lit> names(aig.size());
    const auto name = [&](Lit lit) { return (names[lit.node()] ^ lit.negated()).code(); };
    std::uint32_t last = 0;
    for (const Lit input : aig.inputs()) names[input.node()] = Lit::of(++last);
    for (const Aig::Latch& latch : aig.latches()) names[latch.value.node()] = Lit::of(++last) ^ latch.initial;

    std::string gates;
    for (std::uint32_t i = 1; i < aig.size(); ++i) {
        const Aig::Node& node = aig.node(Lit::of(i));
        if (node.kind != Aig::Kind::gate) continue;
        names[i] = Lit::of(++last);
        const auto [low, high] = std::minmax({name(node.left), name(node.right)});
        put_delta(gates, names[i].code() - high);
        put_delta(gates, high - low);
    }

    std::string out = fmt::format("aig {} {} {} {} {}\n", last, aig.inputs().size(), aig.latches().size(),
                                  circuit.outputs.size(), last - aig.inputs().size() - aig.latches().size());
    for (const Aig::Latch& latch : aig.latches()) out += fmt::format("{}\n", name(latch.next ^ latch.initial));
    for (const Lit output : circuit.outputs) out += fmt::format("{}\n", name(output));
    return out + gates;
}

Circuit from_aiger(std::string_view bytes) {
    std::istringstream in{std::string(bytes)};
    std::string magic;
    std::size_t nodes = 0;
    std::size_t inputs = 0;
    std::size_t latches = 0;
    std::size_t outputs = 0;
    std::size_t gates = 0;
    in >> magic >> nodes >> inputs >> latches >> outputs >> gates;
    expect(in.get() == '\n' && magic == "aig" && nodes == inputs + latches + gates);

    Circuit circuit;
    std::vector<Lit> images{never};
    const auto image = [&](std::uint32_t code) {
        expect(code / 2 < images.size());
        return images[code / 2] ^ (code % 2 != 0);
    };
    for (std::size_t i = 0; i < inputs; ++i) images.push_back(circuit.aig.add_input());
    for (std::size_t i = 0; i < latches; ++i) images.push_back(circuit.aig.add_latch(false));
    const std::vector<std::uint32_t> nexts = get_lines(in, latches);
    const std::vector<std::uint32_t> roots = get_lines(in, outputs);
    for (std::size_t i = 0; i < gates; ++i) {
        const std::uint32_t high = static_cast<std::uint32_t>(images.size() * 2) - get_delta(in);
        const std::uint32_t low = high - get_delta(in);
        images.push_back(circuit.aig.both(image(high), image(low)));
    }
    for (std::size_t i = 0; i < latches; ++i) circuit.aig.set_next(images[1 + inputs + i], image(nexts[i]));
    for (const std::uint32_t root : roots) circuit.outputs.push_back(image(root));
    return circuit;
}

}  // namespace hilt
