#include "host/frontend/verilog/probes/predicates.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/uses.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"
#include "host/frontend/verilog/probes/probes.hpp"

namespace hilt {
namespace {

constexpr std::uint64_t probe_key = 0x7072'6564'6963'6174;
constexpr std::int64_t deepest_past = 1000;

class PredicateWalk : public Visitor<PredicateWalk> {
public:
    PredicateWalk(const Elaboration& design, std::span<const Clock> clocks, const DecisionTable& table, Edits& edits)
        : design_(design), clocks_(clocks), table_(table), edits_(edits) {}

    void walk(const ast::NetSymbol& net, Predicate::Role role) {
        role_ = role;
        net.getInitializer()->visit(*this);
    }

    void handle(const ast::ValueExpressionBase& value) {
        const ast::ValueSymbol* signal = signal_behind(value.symbol);
        if (signal == nullptr) return;
        const ast::ValueSymbol& symbol = *signal;
        const bool in_module = symbol.getParentScope()->getContainingInstance() != nullptr;
        const std::string name = in_module ? design_.name_below_top(symbol) : "";
        const auto port = std::ranges::find_if(table_.ports, [&](const TopPort& each) {
            const bool is_member = !symbol.getType().isIntegral() &&
                                   (each.name.starts_with(name + ".") || each.name.starts_with(name + "["));
            return each.name == name || is_member;
        });
        const bool is_port = port != table_.ports.end();
        if (is_port && std::ranges::count(clocks_, port->name, &Clock::name) != 0) {
            throw design_.error("reads-clock"_name, value.sourceRange.start(),
                                fmt::format("'{}' is a clock", port->name),
                                "leave it out: the expression is evaluated once in each step");
        }
        if (role_ != Predicate::Role::proposition || (is_port && port->is_input)) return;
        throw design_.error("needs-state"_name, value.sourceRange.start(),
                            fmt::format("a proposition is about inputs alone, but '{}' is {}", symbol.name,
                                        is_port ? "an output" : "inside the design"),
                            "make this a 'state', in which every class is then applied");
    }

    void handle(const ast::CallExpression& call) {
        constexpr std::array<std::string_view, 5> sampled{"$past", "$stable", "$changed", "$rose", "$fell"};
        const std::string_view name = call.getSubroutineName();
        if (!call.isSystemCall() || std::ranges::find(sampled, name) == sampled.end()) {
            visitDefault(call);
            return;
        }
        call.arguments().front()->visit(*this);
        const std::int64_t steps = steps_back(call);
        const std::string event = sampling_event(call);
        const ast::Expression& argument = bare(*call.arguments().front());
        const std::string type = fmt::format("logic {}[{}:0]", argument.type->isSigned() ? "signed " : "",
                                             argument.type->getBitstreamWidth() - 1);
        const std::string now = next_name();
        // The value is held from the moment of sampling, so that a blocking assignment in the design cannot race the
        // edge.
        registers += fmt::format(" {0} {1}; `HILT__COMB if (hilt__sample) {1} = {2};", type, now,
                                 print_code(*argument.syntax, &edits_));
        std::string then = now;
        for (std::int64_t step = 0; step < steps; ++step) then = delayed(event, type, then);
        if (name == "$past") {
            edits_[*call.syntax].instead = fmt::format("({})", then);
            return;
        }
        // Nothing has changed before the first edge. Else `$stable(mode)` would hold `mode` at 0 for good.
        const std::string change = name == "$rose"   ? fmt::format("{}[0] && !{}[0]", now, then)
                                   : name == "$fell" ? fmt::format("!{}[0] && {}[0]", now, then)
                                                     : fmt::format("{} != {}", now, then);
        edits_[*call.syntax].instead =
            fmt::format("({}({} && {}))", name == "$stable" ? "!" : "", delayed(event, "logic", "1'b1"), change);
    }

    std::string registers;  ///< What the predicates walked so far need declared before them.

private:
    std::string next_name() { return fmt::format("hilt__past{}", names_++); }

    /// Declares a register that holds the value of the last step that had the event.
    std::string delayed(const std::string& event, const std::string& type, const std::string& value) {
        std::string name = next_name();
        registers += fmt::format(" {0} {1} = '0; always @({2} `HILT__POWERED ) {1} <= {3};", type, name, event, value);
        return name;
    }

    [[nodiscard]] Error refusal(const ast::CallExpression& call, std::string_view what, std::string hint) const {
        return design_.error("bad-sampling"_name, call.sourceRange.start(),
                             fmt::format("{} {}", call.getSubroutineName(), what), std::move(hint));
    }

    [[nodiscard]] std::int64_t steps_back(const ast::CallExpression& call) const {
        if (role_ == Predicate::Role::proposition)
            throw refusal(call, "looks at an earlier step, and a proposition is about one", "make this a 'state'");
        if (clocks_.empty()) throw refusal(call, "needs a clock, and the design has none", "leave it out");
        const auto arguments = call.arguments();
        if (!bare(*arguments.front()).type->isIntegral())
            throw refusal(call, "takes a vector of bits here", "name one element or member");
        const auto has = [&](std::size_t i) {
            return call.getSubroutineName() == "$past" && i < arguments.size() &&
                   arguments[i]->kind != ast::ExpressionKind::EmptyArgument;
        };
        const slang::ConstantValue count = has(1) ? constant_value(design_, *arguments[1]) : slang::SVInt(1);
        const std::int64_t steps = count.isInteger() ? count.integer().as<std::int64_t>().value_or(0) : 0;
        if (!has(2) && steps >= 1 && steps <= deepest_past) return steps;
        throw refusal(
            call, has(2) ? "takes no gate here" : "looks too far back, or not back at all",
            fmt::format("give it a value, a number of edges from 1 to {}, and at most a clock", deepest_past));
    }

    /// The edge that the call counts, as Verilog.
    [[nodiscard]] std::string sampling_event(const ast::CallExpression& call) const {
        const auto code = [](const Clock& clock, bool rising) {
            return fmt::format("{} {}", rising ? "posedge" : "negedge", identifier(clock.name));
        };
        std::string first = code(clocks_.front(), clocks_.front().rising);
        const std::string hint =
            fmt::format("write it as {0}(VALUE, {1}@({2})), or with another clock's active edge",
                        call.getSubroutineName(), call.getSubroutineName() == "$past" ? "1, , " : "", first);
        const auto* given = call.arguments().back()->as_if<ast::ClockingEventExpression>();
        if (given == nullptr && clocks_.size() == 1) return first;
        if (given == nullptr) throw refusal(call, "needs to be given a clock, since the design has several", hint);
        const auto* event = given->timingControl.as_if<ast::SignalEventControl>();
        const auto* pin = event != nullptr ? bare(event->expr).as_if<ast::NamedValueExpression>() : nullptr;
        const auto clock = pin != nullptr ? std::ranges::find(clocks_, pin->symbol.name, &Clock::name) : clocks_.end();
        if (clock != clocks_.end() && event->iffCondition == nullptr) {
            // Any other edge would change what a step is.
            if (event->edge == ast::EdgeKind::PosEdge && clock->rising) return code(*clock, true);
            if (event->edge == ast::EdgeKind::NegEdge && (!clock->rising || clock->is_toggled))
                return code(*clock, false);
        }
        throw refusal(call, "is given an event that is not the active edge of a clock input", hint);
    }

    const Elaboration& design_;
    std::span<const Clock> clocks_;
    const DecisionTable& table_;
    Edits& edits_;
    Predicate::Role role_ = Predicate::Role::assumption;
    int names_ = 0;
};

void check_monitor(const Elaboration& design) {
    for (const ast::Symbol* symbol : design.top().body.find("monitor")->as<ast::InstanceSymbol>().body.getPortList()) {
        const auto* port = symbol->as_if<ast::PortSymbol>();
        if (port != nullptr && port->direction == ast::ArgumentDirection::In) continue;
        throw design.error("bad-monitor"_name, symbol->location,
                           fmt::format("a monitor only watches, but '{}' is no input", symbol->name),
                           fmt::format("make it a variable of the monitor, and read it as monitor.{}", symbol->name));
    }
}

}  // namespace

void probe_predicates(const Elaboration& design, const DesignOptions& options, std::span<const Clock> clocks,
                      DecisionTable& table, Edits& edits) {
    const std::size_t count = options.predicates.size();
    if (count == 0) return;
    if (!options.monitor.empty()) check_monitor(design);
    PredicateWalk walk(design, clocks, table, edits);
    std::string bits = "1'b1";
    for (std::size_t i = 0; i < count; ++i) {
        const auto& net = design.top().body.find(predicate_net(i))->as<ast::NetSymbol>();
        walk.walk(net, options.predicates[i].role);
        bits.insert(0, predicate_net(i) + ", ");
        Edit& edit = edits[*net.getSyntax()->parent];
        edit.before = std::exchange(walk.registers, {});
        if (i + 1 < count) continue;
        // A module that instantiates itself has this text in every instance.
        edit.after = "`HILT__COMB if (hilt__sample && hilt__scope == 0) " +
                     probe_statement(design, "64'd0", fmt::format("64'h{:x}", probe_key), count, bits);
    }
    table.predicate_count = count;
    table.keys[probe_key] = ProbedPoint{table.predicate_point(), count};
}

}  // namespace hilt
