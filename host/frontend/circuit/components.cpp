#include "host/frontend/circuit/components.hpp"

#include <memory>
#include <utility>

#include <fmt/format.h>

namespace hilt::circuit {
namespace {

using Nets = std::vector<NetId>;
using enum Op;

NetId inverse(Expansion& x, NetId net) {
    return x.gate(negation, {net});
}

/// Whether a pin is true and was not a step ago. It counts as false before step 0.
NetId rising(Expansion& x, const std::string& pin) {
    const NetId now = x.flag(pin);
    return x.gate(conjunction,
                  {now, inverse(x, x.latch(pin + "_before", x.truth(false), [now](NetId) { return now; }))});
}

/// `count` plus or minus one if `moves`, else `otherwise`.
NetId stepped(Expansion& x, NetId moves, Op direction, NetId count, NetId otherwise) {
    return x.gate(ite, {moves, x.gate(direction, {count, x.number(1)}), otherwise});
}

/// A step more of a timer, which stops at its preset.
NetId ticked(Expansion& x, NetId elapsed) {
    return stepped(x, x.gate(lt, {elapsed, x.value("pt")}), add, elapsed, elapsed);
}

Nets multiplexer(Expansion& x) {
    return {x.gate(ite, {x.flag("sel"), x.pin("in1"), x.pin("in0")})};
}

Nets toggling_clock(Expansion& x) {
    const NetId phase = x.free_input();
    return {x.latch("level", phase, [&x](NetId level) { return inverse(x, level); }), phase};
}

Nets counter(Expansion& x) {
    const NetId init = x.value("init");
    const NetId limit = x.value("limit");
    const NetId count = x.latch("count", init, [=, &x](NetId now) {
        const NetId moves = x.gate(conjunction, {x.flag("enable", 1), x.gate(lt, {now, limit})});
        return x.gate(ite,
                      {x.flag("reset"), init, x.gate(ite, {moves, x.gate(add, {now, x.value("increment", 1)}), now})});
    });
    return {count, x.gate(geq, {count, limit})};
}

Nets enabled_latch(Expansion& x) {
    return {x.latch("q", x.value("init"), [&x](NetId q) { return x.gate(ite, {x.flag("e"), x.value("d"), q}); })};
}

Nets shifted(Expansion& x, std::size_t stages) {
    const NetId init = x.value("init");
    NetId last = x.latch("stage", init, [&x](NetId) { return x.value("d"); });
    for (std::size_t i = 1; i < stages; ++i) last = x.latch("stage", init, [last](NetId) { return last; });
    return {last};
}

/// The master follows while `c` is false, and shows while it is true.
Nets flip_flop(Expansion& x, bool has_enable) {
    const NetId init = x.value("init");
    const NetId c = x.flag("c");
    const auto q = std::make_shared<NetId>();
    const NetId master = x.latch("master", init, [=, &x](NetId held) {
        return x.gate(ite, {c, held, has_enable ? x.gate(ite, {x.flag("e"), x.value("d"), *q}) : x.value("d")});
    });
    *q = x.gate(ite, {c, master, x.latch("shown", init, [q](NetId) { return *q; })});
    return {*q};
}

Nets falling(Expansion& x) {
    const NetId now = x.flag("clk");
    return {x.gate(conjunction, {inverse(x, now), x.latch("clk_before", x.truth(true), [now](NetId) { return now; })})};
}

Nets set_dominant(Expansion& x) {
    return {x.latch("q", x.truth(false), [&x](NetId q) {
        return x.gate(disjunction, {x.flag("s"), x.gate(conjunction, {q, inverse(x, x.flag("r"))})});
    })};
}

Nets reset_dominant(Expansion& x) {
    return {x.latch("q", x.truth(false), [&x](NetId q) {
        return x.gate(conjunction, {x.gate(disjunction, {x.flag("s"), q}), inverse(x, x.flag("r"))});
    })};
}

Nets up_counter(Expansion& x) {
    const NetId preset = x.value("pv");
    const NetId count = x.latch("count", x.number(0), [=, &x](NetId now) {
        const NetId up = x.gate(conjunction, {rising(x, "cu"), x.gate(lt, {now, preset})});
        return x.gate(ite, {x.flag("reset"), x.number(0), stepped(x, up, add, now, now)});
    });
    return {count, x.gate(geq, {count, preset})};
}

Nets down_counter(Expansion& x) {
    const NetId count = x.latch("count", x.number(0), [&x](NetId now) {
        const NetId down = x.gate(conjunction, {rising(x, "cd"), x.gate(gt, {now, x.number(0)})});
        return x.gate(ite, {x.flag("load"), x.value("pv"), stepped(x, down, sub, now, now)});
    });
    return {count, x.gate(leq, {count, x.number(0)})};
}

Nets up_down_counter(Expansion& x) {
    const NetId preset = x.value("pv");
    const NetId count = x.latch("count", x.number(0), [=, &x](NetId now) {
        const NetId cu = rising(x, "cu");
        const NetId cd = rising(x, "cd");
        const NetId up = x.gate(conjunction, {cu, inverse(x, cd)});
        const NetId down = x.gate(conjunction, {cd, inverse(x, cu), x.gate(gt, {now, x.number(0)})});
        const NetId counted = stepped(x, up, add, now, stepped(x, down, sub, now, now));
        return x.gate(ite, {x.flag("reset"), x.number(0), x.gate(ite, {x.flag("load"), preset, counted})});
    });
    return {count, x.gate(geq, {count, preset}), x.gate(leq, {count, x.number(0)})};
}

Nets on_delay(Expansion& x) {
    const NetId in = x.flag("in");
    const NetId elapsed =
        x.latch("elapsed", x.number(0), [=, &x](NetId now) { return x.gate(ite, {in, ticked(x, now), x.number(0)}); });
    return {elapsed, x.gate(conjunction, {in, x.gate(geq, {elapsed, x.value("pt")})})};
}

Nets off_delay(Expansion& x) {
    const NetId in = x.flag("in");
    const NetId elapsed = x.latch("elapsed", x.value("pt"),
                                  [=, &x](NetId now) { return x.gate(ite, {in, x.number(0), ticked(x, now)}); });
    return {elapsed, x.gate(disjunction, {in, x.gate(lt, {elapsed, x.value("pt")})})};
}

Nets pulse(Expansion& x) {
    const NetId edge = rising(x, "in");
    const NetId preset = x.value("pt");
    const NetId elapsed = x.latch("elapsed", preset, [=, &x](NetId now) {
        return x.gate(ite, {x.gate(conjunction, {edge, x.gate(geq, {now, preset})}), x.number(1), ticked(x, now)});
    });
    return {elapsed, x.gate(disjunction, {edge, x.gate(lt, {elapsed, preset})})};
}

}  // namespace

std::span<const Component> components() {
    constexpr Type int8{8, true};
    static const std::vector<Component> all{
        {"mk_mux", "", boolean, {"sel", "in0", "in1"}, {}, {}, {"out"}, 0, multiplexer},
        {"mk_clock", "", boolean, {}, {}, {}, {"clk", "in"}, 0, toggling_clock},
        {"mk_counter",
         "t",
         int8,
         {"limit", "init"},
         {"increment", "enable", "reset"},
         {"init", "increment", "enable", "reset"},
         {"counter", "Q"},
         1,
         counter},
        {"LatchD", "t", boolean, {"init"}, {"d", "e"}, {}, {"q"}, 0, enabled_latch},
        {"Delay", "t", boolean, {"init"}, {"d"}, {}, {"q"}, 0, [](Expansion& x) { return shifted(x, 2); }},
        {"FlipFlopD",
         "t",
         boolean,
         {"c", "init"},
         {"d"},
         {},
         {"q"},
         0,
         [](Expansion& x) { return flip_flop(x, false); }},
        {"FlipFlopDE",
         "t",
         boolean,
         {"c", "init"},
         {"d", "e"},
         {},
         {"q"},
         0,
         [](Expansion& x) { return flip_flop(x, true); }},
        {"ShiftRegister",
         "t",
         boolean,
         {"init"},
         {"d"},
         {},
         {"q"},
         0,
         [](Expansion& x) { return shifted(x, x.length()); }},
        {"mk_r_trig", "", boolean, {"clk"}, {}, {}, {"Q"}, 0, [](Expansion& x) { return Nets{rising(x, "clk")}; }},
        {"mk_f_trig", "", boolean, {"clk"}, {}, {}, {"Q"}, 0, falling},
        {"mk_sr", "", boolean, {}, {"s", "r"}, {}, {"Q"}, 0, set_dominant},
        {"mk_rs", "", boolean, {}, {"s", "r"}, {}, {"Q"}, 0, reset_dominant},
        {"mk_ctu", "typ", int8, {"pv"}, {"cu", "reset"}, {}, {"CV", "Q"}, 1, up_counter},
        {"mk_ctd", "typ", int8, {}, {"cd", "load", "pv"}, {}, {"CV", "Q"}, 1, down_counter},
        {"mk_ctud", "typ", int8, {"pv"}, {"cu", "cd", "reset", "load"}, {}, {"CV", "QU", "QD"}, 1, up_down_counter},
        {"mk_ton", "typ", int8, {"in", "pt"}, {}, {}, {"ET", "Q"}, 1, on_delay},
        {"mk_tof", "typ", int8, {"in", "pt"}, {}, {}, {"ET", "Q"}, 1, off_delay},
        {"mk_tp", "typ", int8, {"in", "pt"}, {}, {}, {"ET", "Q"}, 1, pulse},
    };
    return all;
}

Expansion::Expansion(Builder& builder, Origin origin, Type type, std::size_t length, Pins pins)
    : builder_(builder), origin_(std::move(origin)), type_(type), length_(length), pins_(std::move(pins)) {}

std::vector<NetId> Expansion::open(const Component& component) {
    const auto first = static_cast<NetId>(builder_.so_far().nets.size());
    const Nets outputs = component.expand(*this);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        builder_.origin_of(outputs[i]).name =
            outputs.size() == 1 ? origin_.name : origin_.title() + "." + component.outputs[i];
    }
    builder_.seal_component(first);
    return outputs;
}

void Expansion::close() {
    const auto first = static_cast<NetId>(builder_.so_far().nets.size());
    // Making one latch's next value may open another.
    while (!open_latches_.empty()) {
        const auto [net, next] = std::move(open_latches_.back());
        open_latches_.pop_back();
        builder_.set_next(net, next(net));
    }
    builder_.seal_component(first);
}

NetId Expansion::gate(Op op, std::vector<NetId> operands) {
    const NetId net = builder_.gate(op, std::move(operands), origin_);
    builder_.origin_of(net) = part(to_text(op));
    return net;
}

NetId Expansion::latch(std::string_view name, NetId init, std::function<NetId(NetId)> next) {
    const NetId net = builder_.latch(builder_.so_far().nets[init].type, init, part(name));
    open_latches_.emplace_back(net, std::move(next));
    return net;
}

Origin Expansion::part(std::string_view name) const {
    Origin origin = origin_;
    const std::string whole =
        origin.name.empty() ? fmt::format("{}_{}", origin.kind, origin.block.value_or(0)) : origin.name;
    origin.name = fmt::format("{}_{}", whole, name);
    return origin;
}

NetId Expansion::typed_pin(const std::string& name, Type type, int otherwise) {
    const std::optional<NetId> wired = pins_(name);
    return wired ? builder_.typed(*wired, type, origin_, name) : builder_.constant(type, otherwise, origin_);
}

}  // namespace hilt::circuit
