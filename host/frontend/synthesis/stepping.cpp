#include "host/frontend/synthesis/stepping.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <stdexcept>

#include "host/engine/prove/sat.hpp"
#include "host/frontend/synthesis/asynchrony.hpp"
#include "host/frontend/synthesis/clock.hpp"
#include "host/model/design/selection.hpp"

namespace hilt {
namespace {

/// Builds one step. A test's step settles twice: on the new inputs, and again after the edge, while those inputs still
/// stand. Latches and asynchronous resets act both times. The hardware's step is the same while its inputs for timing
/// are 0, and has all that Asynchrony asks for besides.
class StepBuilder {
public:
    StepBuilder(const Wiring& wiring, const DecisionTable& table, const Clocking& clocking, Extent extent)
        : wiring_(wiring), table_(table), clocking_(clocking), aig_(netlist_.aig), sources_(trace_triggers(wiring)) {
        netlist_.constants = {wiring.constants.begin(), wiring.constants.end()};
        for (const Port& port : table.packed(true)) {
            if (clocking.clock() && clocking.clock()->name == port.name) clock_bit_ = port.offset;
            for (std::size_t i = port.offset; i < port.offset + port.width; ++i) {
                inputs_.push_back(i == clock_bit_ ? Lit::constant(clocking.level(StepPhase::Kind::apply))
                                                  : aig_.add_input());
                can_move_.push_back(i != clock_bit_ && port.name != "hilt__fault");
            }
        }
        netlist_.input_width = aig_.inputs().size();
        if (extent == Extent::hardware) asynchrony_.emplace(wiring, clock_bit_);
    }

    Netlist build(const DesignOptions& options) && {
        Word held = power_up(options);
        std::vector<std::pair<Lit, Word>> moves;
        while (asynchrony_ && moves.size() < asynchrony_->moves) moves.push_back(move_inputs(held));
        std::deque<Connector> applied;
        Connector* sampled = nullptr;
        Word next;
        // A release is left to the next step, which settles with the clock at that level.
        for (const auto [kind, level] : clocking_.phases()) {
            if (kind == StepPhase::Kind::apply) applied.push_back(apply_inputs(held, level));
            if (kind == StepPhase::Kind::sample) sampled = &applied.back();
            if (kind == StepPhase::Kind::edge) next = take_edge(applied.back(), level);
        }
        Connector& before = *sampled;
        for (std::size_t i = 0; i < next.size(); ++i) {
            const Storage& bit = wiring_.storage[i];
            aig_.set_next(aig_.latches()[i].value,
                          pause_ == never ? next[i] : aig_.choose(pause_, seen(before, bit.value), next[i]));
            if (bit.trigger) netlist_.registers[i].asynchronous_reset = before(bit.load);
        }
        add_outputs(before);
        // The branch of such a load is also run at the instant when its control arrives, before other registers react.
        if (asynchrony_ && !asynchrony_->data_loads.empty()) {
            Word read;
            for (const Print& print : wiring_.prints) {
                if (!print.trigger) read.insert(read.end(), print.arguments.begin(), print.arguments.end());
                if (!print.trigger) read.push_back(print.enable);
            }
            unsettled_.emplace(midway(inputs_, held, before, read));
        }
        for (const Print& print : wiring_.prints) add_probe(print, before);
        for (const auto& [happens, predicates] : moves) {
            for (std::size_t i = 0; i < predicates.size(); ++i) {
                if (options.predicates[i].role == Predicate::Role::assumption)
                    netlist_.predicates[i] = aig_.both(netlist_.predicates[i], aig_.either(!happens, predicates[i]));
            }
        }
        netlist_.free_inputs.resize(aig_.inputs().size() - netlist_.input_width);
        return std::move(netlist_);
    }

    InstantNetlist build_instant(const DesignOptions& options) && {
        const Lit level = aig_.add_input();
        const Lit edge = aig_.add_input();
        const Lit inverts = aig_.add_input();
        netlist_.input_width = aig_.inputs().size();
        if (clock_bit_) inputs_[*clock_bit_] = level;
        InstantNetlist instant{.held = power_up(options)};
        Connector now = connect(inputs_, instant.held);
        for (std::size_t i = 0; i < instant.held.size(); ++i) {
            const Storage& bit = wiring_.storage[i];
            const Lit settled = instant.settled.emplace_back(now(bit.value));
            const Lit clocked = ticks(bit.trigger) ? now(bit.clocked) : settled;
            // What an edge would not change stays known even if the edge is not.
            const Lit next = aig_.either(aig_.choose(edge, clocked, settled), aig_.both(clocked, settled));
            aig_.set_next(aig_.latches()[i].value, aig_.differ(inverts, next));
            if (settled != instant.held[i]) instant.loads.insert(instant.loads.end(), {now(bit.load), now(bit.loaded)});
        }
        add_outputs(now);
        for (const Print& print : wiring_.prints) {
            add_probe(print, now);
            instant.is_clocked.resize(netlist_.probes.size(), print.trigger.has_value());
        }
        netlist_.free_inputs.resize(aig_.inputs().size() - netlist_.input_width);
        instant.netlist = std::move(netlist_);
        return instant;
    }

private:
    void add_outputs(Connector& before) {
        if (table_.packed(false).empty()) return;
        for (const Lit output : wiring_.outputs) netlist_.outputs.push_back(seen(before, output));
    }

    Lit add_free(FreeInput::Kind kind, std::optional<std::size_t> of = {}) {
        netlist_.free_inputs.resize(aig_.inputs().size() - netlist_.input_width);
        netlist_.free_inputs.push_back({kind, of});
        return aig_.add_input();
    }
    Lit add_choice() { return add_free(FreeInput::Kind::timing); }

    /// Adds the registers, and returns what each holds as the step begins.
    Word power_up(const DesignOptions& options) {
        Word held;
        RegisterBit place;
        for (const Storage& bit : wiring_.storage) {
            const bool continues = !netlist_.registers.empty() && netlist_.registers.back().name == bit.name;
            place = continues ? RegisterBit{place.id, place.bit + 1} : RegisterBit{aig_.add_register()};
            held.push_back(aig_.add_latch(bit.initial.value_or(false), bit.in_memory ? RegisterBit{} : place));
            netlist_.registers.push_back({bit.name, bit.initial.has_value(), bit.in_memory});
        }
        std::optional<std::size_t> statement;
        for (std::size_t i = 0; i < held.size(); ++i) {
            const Storage& bit = wiring_.storage[i];
            if (i == 0 || bit.name != wiring_.storage[i - 1].name)
                statement = zero_statement(options, table_.top, bit.name);
            if (bit.initial || (statement && !asynchrony_)) continue;
            if (netlist_.first_step == never) {
                netlist_.first_step = add_own_latch();
                aig_.set_next(netlist_.first_step, never);
            }
            netlist_.registers[i].power_up = add_free(FreeInput::Kind::power_up, statement);
            held[i] = aig_.choose(netlist_.first_step, netlist_.registers[i].power_up, held[i]);
        }
        return held;
    }

    /// One that is no part of the design. It starts at 1.
    Lit add_own_latch() {
        netlist_.registers.push_back({.has_initial = true});
        return aig_.add_latch(true);
    }

    [[nodiscard]] Connector connect(const Word& inputs, const Word& held) {
        Connector connector(wiring_, aig_);
        for (std::size_t i = 0; i < inputs.size(); ++i) connector.bind(wiring_.inputs[i], inputs[i]);
        for (std::size_t i = 0; i < held.size(); ++i) connector.bind(wiring_.storage[i].stored, held[i]);
        return connector;
    }

    [[nodiscard]] Word with_clock_at(bool level) const {
        Word inputs = inputs_;
        if (clock_bit_) inputs[*clock_bit_] = Lit::constant(level);
        return inputs;
    }

    /// The logic once it has settled on the inputs, after the registers have gone from `earlier` to `held`.
    Connector settle(const Word& inputs, const Word& earlier, const Word& held) {
        Connector settled = settle_with_glitches(inputs, earlier, held);
        if (!asynchrony_ || asynchrony_->data_loads.empty()) return settled;
        // Synthesis makes an asynchronous load follow its data. A simulator keeps what it took at the last event.
        Connector stale = connect(inputs, {});
        for (const Storage& bit : wiring_.storage) stale.bind(bit.stored, settled(bit.stored));
        for (const std::size_t i : asynchrony_->data_loads) {
            const Storage& bit = wiring_.storage[i];
            const Lit is_stale = aig_.both(add_choice(), settled(bit.load));
            stale.bind(bit.value, aig_.differ(is_stale, settled(bit.value)) ^ bit.value.negated());
        }
        return stale;
    }

    Connector settle_with_glitches(const Word& inputs, const Word& earlier, Word held) {
        Connector settled = connect(inputs, held);
        if (!asynchrony_ || std::ranges::none_of(asynchrony_->groups, &Asynchrony::Group::can_glitch)) return settled;
        for (const Asynchrony::Group& group : asynchrony_->groups) {
            if (!group.can_glitch) continue;
            const Lit load = wiring_.storage[group.bits.front()].load;
            const Lit glitch = midway(inputs, earlier, settled, {load})(load);
            if (glitch == settled(load)) continue;
            Word data;
            for (const std::size_t i : group.bits) data.push_back(wiring_.storage[i].loaded);
            Connector meanwhile = midway(inputs, earlier, settled, data);
            const Lit loads = aig_.both(add_choice(), glitch);
            for (const std::size_t i : group.bits)
                held[i] = aig_.choose(loads, meanwhile(wiring_.storage[i].loaded), held[i]);
        }
        return connect(inputs, held);
    }
    Connector settle(const Word& inputs, const Word& held) { return settle(inputs, held, held); }

    /// The logic behind `roots` at an instant in which only some registers have changed.
    Connector midway(const Word& inputs, const Word& earlier, Connector& settled, const Word& roots) {
        Connector connector = connect(inputs, {});
        for (const std::size_t i : asynchrony_->bits_behind(roots)) {
            const Storage& bit = wiring_.storage[i];
            const Lit now = settled(bit.value);
            const Lit other = asynchrony_->is_steady(bit) ? earlier[i] : !now;
            const Lit value = other == now ? now : aig_.choose(add_choice(), other, now);
            connector.bind(bit.value, value ^ bit.value.negated());
        }
        return connector;
    }

    /// Lets the inputs take other values for a while. Returns whether they do, and the predicates meanwhile.
    std::pair<Lit, Word> move_inputs(Word& held) {
        const Lit happens = add_choice();
        Word inputs = inputs_;
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            if (can_move_[i])
                inputs[i] = aig_.differ(add_free(FreeInput::Kind::timing, aig_.node(inputs[i]).index), inputs[i]);
        }
        Connector moved = settle(inputs, held);
        for (std::size_t i = 0; i < held.size(); ++i)
            held[i] = aig_.choose(happens, moved(wiring_.storage[i].value), held[i]);
        Word predicates;
        for (const Print& print : wiring_.prints) {
            const auto point =
                moved(print.enable) == never ? std::nullopt : probed_point(table_.keys, print.arguments, moved);
            for (std::size_t i = 0; point && point->id == table_.predicate_point() && i < point->conditions; ++i)
                predicates.push_back(moved(print.arguments.at(65 + i)));
        }
        return {happens, predicates};
    }

    Connector apply_inputs(const Word& held, bool level) {
        Connector settled = settle(with_clock_at(level), held);
        if (asynchrony_ && asynchrony_->needs_pauses) allow_pauses(held);
        return settled;
    }

    void allow_pauses(const Word& held) {
        pause_ = add_free(FreeInput::Kind::pause);
        if (!asynchrony_->has_clock_as_data) return;
        // The clock stays at its active level for some steps after an edge, and may be there at power-up.
        const Lit may_be_active = add_own_latch();
        is_active_ = aig_.all(Word{pause_, may_be_active, add_choice()});
        aig_.set_next(may_be_active, aig_.either(!pause_, is_active_));
        while_active_.emplace(settle(with_clock_at(clocking_.level(StepPhase::Kind::edge)), held));
    }

    /// A settled value, at whichever level the clock has.
    Lit seen(Connector& before, Lit lit) {
        return while_active_ ? aig_.choose(is_active_, (*while_active_)(lit), before(lit)) : before(lit);
    }

    /// A value that the edge takes. It is in a race with the edge if it depends on the clock.
    Lit taken(Connector& before, Lit lit) {
        return asynchrony_ && asynchrony_->reads_clock(lit) ? aig_.differ(add_choice(), before(lit)) : before(lit);
    }

    [[nodiscard]] bool ticks(std::optional<std::size_t> trigger) const {
        return trigger && !sources_[*trigger].source.is_constant();
    }

    Word take_edge(Connector& before, bool level) {
        Word earlier;
        Word held;
        for (const Storage& bit : wiring_.storage) {
            held.push_back(ticks(bit.trigger) ? taken(before, bit.clocked) : before(bit.value));
            if (asynchrony_) earlier.push_back(before(bit.value));
        }
        if (!clock_bit_) return held;
        Connector after = settle(with_clock_at(level), earlier, held);
        for (std::size_t i = 0; i < held.size(); ++i) {
            const Storage& bit = wiring_.storage[i];
            const bool is_settled = after(bit.load) == before(bit.load) && after(bit.loaded) == before(bit.loaded);
            held[i] = after(is_settled ? bit.stored : bit.value);
        }
        return held;
    }

    /// Whether it is run only while the control of an asynchronous load is active.
    bool is_under_load(const Print& print, Connector& before) {
        std::set<Lit> controls;
        for (const std::size_t i : asynchrony_->data_loads) controls.insert(before(wiring_.storage[i].load));
        const Lit enable = before(print.enable);
        Sat sat(aig_, Deadline());
        return std::ranges::any_of(controls,
                                   [&](Lit load) { return sat.solve(Word{enable, !load}, 1000) != Answer::yes; });
    }

    void add_probe(const Print& print, Connector& before) {
        if (print.trigger && !ticks(print.trigger)) return;
        const bool may_be_early = unsettled_ && !print.trigger && is_under_load(print, before);
        const auto value = [&](Lit lit) {
            return print.trigger ? taken(before, lit) : seen(may_be_early ? *unsettled_ : before, lit);
        };
        const Lit enable = aig_.both(value(print.enable), print.trigger ? !pause_ : always);
        const auto point = enable == never ? std::nullopt : probed_point(table_.keys, print.arguments, before);
        if (!point) return;
        Probe probe{point->id, enable, value(print.arguments.at(64))};
        for (std::size_t i = 0; i < point->conditions; ++i)
            probe.conditions.push_back(value(print.arguments.at(65 + i)));
        if (point->id == table_.predicate_point()) {
            netlist_.predicates = std::move(probe.conditions);
        } else {
            netlist_.probes.push_back(std::move(probe));
        }
    }

    const Wiring& wiring_;
    const DecisionTable& table_;
    const Clocking& clocking_;
    Netlist netlist_;
    Aig& aig_;
    std::vector<TriggerSource> sources_;
    std::optional<std::size_t> clock_bit_;
    Word inputs_;  ///< By input of the wiring, with the clock at its inactive level.
    std::vector<bool> can_move_;
    std::optional<Asynchrony> asynchrony_;  ///< Only for the hardware.
    Lit pause_ = never;
    Lit is_active_ = never;
    std::optional<Connector> while_active_;
    std::optional<Connector> unsettled_;
};

}  // namespace

std::optional<ProbedPoint> probed_point(const ProbeKeys& keys, const Word& arguments, Connector& connect) {
    std::uint64_t key = 0;
    for (std::size_t i = 0; i < 64 && i < arguments.size(); ++i) {
        if (connect(arguments[i]) == always) key |= std::uint64_t{1} << i;
    }
    const auto found = keys.find(key);
    if (found == keys.end()) throw std::logic_error("the netlist has a probe that the source does not");
    return found->second;
}

Netlist build_netlist(const Wiring& wiring, const DecisionTable& table, const Clocking& clocking,
                      const DesignOptions& options, Extent extent) {
    return StepBuilder(wiring, table, clocking, extent).build(options);
}

InstantNetlist build_instant_netlist(const Wiring& wiring, const DecisionTable& table, const Clocking& clocking,
                                     const DesignOptions& options) {
    return StepBuilder(wiring, table, clocking, Extent::steps).build_instant(options);
}

}  // namespace hilt
