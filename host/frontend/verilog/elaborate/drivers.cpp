#include "host/frontend/verilog/elaborate/drivers.hpp"

#include <cstdint>

#include "host/frontend/verilog/elaborate/floating.hpp"
#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/visitor.hpp"

namespace hilt {
namespace {

struct CopyWalk : Visitor<CopyWalk> {
    CopyWalk(const ast::Symbol& owner, std::vector<Driver>& found) : member(owner), drivers(found) {}

    void handle(const ast::AssignmentExpression& assignment) {
        drivers.push_back({Driver::Kind::copy, &member, signals_in(assignment.left()), nullptr, &assignment.right()});
    }
    void handle(const ast::ReturnStatement& statement) {
        const auto* function = member.as_if<ast::SubroutineSymbol>();
        if (statement.expr != nullptr && function != nullptr && function->returnValVar != nullptr)
            drivers.push_back({Driver::Kind::copy, &member, {function->returnValVar}, nullptr, statement.expr});
    }

    const ast::Symbol& member;
    std::vector<Driver>& drivers;
};

}  // namespace

Drivers::Drivers(const Elaboration& design) : design_(design) {
    const auto add_member = [this](const ast::Symbol& symbol) { add(symbol); };
    for_each_member(design.top().body, add_member);
    for (const ast::InstanceSymbol* interface : design.interfaces()) for_each_member(interface->body, add_member);
    const ast::Compilation& compilation = design.top().body.getCompilation();
    for (const ast::PackageSymbol* package : compilation.getPackages()) for_each_member(*package, add_member);
    for (const ast::CompilationUnitSymbol* unit : compilation.getCompilationUnits()) for_each_member(*unit, add_member);
}

void Drivers::add(const ast::Symbol& symbol) {
    if (symbol.getSyntax() != nullptr && design_.is_debug(*symbol.getSyntax())) return;
    if (const auto* assign = symbol.as_if<ast::ContinuousAssignSymbol>()) {
        if (assign->getAssignment().bad()) return;  // slang only warns of an unknown system function.
        const auto& assignment = assign->getAssignment().as<ast::AssignmentExpression>();
        all.push_back({Driver::Kind::assignment, &symbol, signals_in(assignment.left()), &assignment.left(),
                       &assignment.right()});
    } else if (const auto* net = symbol.as_if<ast::NetSymbol>(); net != nullptr && net->getInitializer() != nullptr) {
        all.push_back({Driver::Kind::assignment, &symbol, {net}, nullptr, net->getInitializer()});
    } else if (const auto* gate = symbol.as_if<ast::PrimitiveInstanceSymbol>()) {
        for (const ast::Expression* connection : gate->getPortConnections()) {
            if (const auto* output = connection->as_if<ast::AssignmentExpression>())
                all.push_back({Driver::Kind::gate, &symbol, signals_in(output->left()), &output->left()});
        }
    } else if (const auto* instance = symbol.as_if<ast::InstanceSymbol>()) {
        add_ports(*instance);
    } else if (const auto* port = symbol.as_if<ast::PortSymbol>()) {
        if (port->direction == ast::ArgumentDirection::Out || port->internalSymbol == nullptr) return;
        if (port->direction == ast::ArgumentDirection::InOut) make_tristate(*port->internalSymbol);
        drive_from_outside(*port->internalSymbol);
    } else if (symbol.kind == ast::SymbolKind::ProceduralBlock || symbol.kind == ast::SymbolKind::Subroutine) {
        CopyWalk walk(symbol, all);
        symbol.visit(walk);
    }
}

void Drivers::add_ports(const ast::InstanceSymbol& instance) {
    for (const ast::PortConnection* connection : instance.getPortConnections()) {
        const auto* port = connection->port.as_if<ast::PortSymbol>();
        const ast::Expression* value = connection->getExpression();
        if (port == nullptr || value == nullptr || port->internalSymbol == nullptr) continue;
        if (port->direction == ast::ArgumentDirection::In) {
            all.push_back(
                {Driver::Kind::copy, &instance, {&port->internalSymbol->as<ast::ValueSymbol>()}, nullptr, value});
            continue;
        }
        value = &connected_end(*value);
        all.push_back({Driver::Kind::port, &instance, signals_in(*value), value, nullptr, port});
    }
}

bool Drivers::floats(const ast::Symbol& signal) const {
    return is_copied(signal) || (is_tristate(signal) && !driven_outside_.contains(signal.location));
}

bool Drivers::gives_z(const Driver& driver) const {
    if (driver.kind == Driver::Kind::port)
        return is_tristate(*driver.port->internalSymbol) || is_copied(*driver.port->internalSymbol);
    if (driver.kind != Driver::Kind::gate)
        return may_float(design_, *driver.value, [this](const ast::ValueSymbol& signal) { return floats(signal); });
    const std::string_view gate = driver.member->as<ast::PrimitiveInstanceSymbol>().primitiveType.name;
    return gate.starts_with("bufif") || gate.starts_with("notif") || gate.ends_with("mos");
}

void Drivers::spread() {
    for (std::size_t before = SIZE_MAX;
         std::exchange(before, tristates_.size() + copies_.size()) != tristates_.size() + copies_.size();) {
        for (const Driver& driver : all) {
            const auto is_shared = [&](const ast::ValueSymbol* signal) { return is_tristate(*signal); };
            // A driver is replaced as a whole, so all that it drives goes with any part.
            if (!gives_z(driver) &&
                (driver.kind == Driver::Kind::copy || std::ranges::none_of(driver.signals, is_shared)))
                continue;
            for (const ast::ValueSymbol* signal : driver.signals)
                (driver.kind == Driver::Kind::copy ? copies_ : tristates_).insert(signal->location);
        }
    }
}

}  // namespace hilt
