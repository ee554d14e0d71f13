#include "host/frontend/verilog/rewrite/defparams.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/symbols/BlockSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/ast/symbols/ParameterSymbols.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/members.hpp"
#include "host/frontend/verilog/rewrite/ports.hpp"

namespace hilt {
namespace {

/// An expression in the variables of the generate loops around the instance, which holds for it alone.
std::string generate_test(const ast::InstanceSymbol& instance) {
    std::string test = "1'b1";
    for (const ast::Symbol* outer = &instance; outer->kind != ast::SymbolKind::InstanceBody;
         outer = &outer->getParentScope()->asSymbol()) {
        const auto* block = outer->as_if<ast::GenerateBlockSymbol>();
        if (block == nullptr || block->getArrayIndex() == nullptr) continue;
        const auto& loop = block->getParentScope()->asSymbol().getSyntax()->as<syntax::LoopGenerateSyntax>();
        test += fmt::format(" && {} == {}", identifier(loop.identifier.valueText()),
                            block->getArrayIndex()->as<int>().value_or(0));
    }
    return test;
}

class DefparamMover {
public:
    explicit DefparamMover(const Elaboration& design) {
        for_each_member(design.top().body, [&](const ast::Symbol& symbol) {
            if (const auto* instance = symbol.as_if<ast::InstanceSymbol>())
                instances_[instance->getSyntax()->parent].push_back(instance);
            if (const auto* defparam = symbol.as_if<ast::DefParamSymbol>()) add(*defparam);
        });
    }

    void move(Edits& edits) {
        std::map<Site, std::optional<std::string>> values;
        for (const auto& [site, setters] : setters_) values[site] = value_at(site, setters);
        // What stays keeps all that sets the same parameter from moving.
        for (std::size_t before = SIZE_MAX; std::exchange(before, staying_.size()) != staying_.size();) {
            for (const auto& [site, setters] : setters_) {
                if (std::ranges::any_of(setters, [&](const Setter& one) { return staying_.contains(one.written); }))
                    values[site].reset();
                for (const Setter& setter : setters) {
                    if (!values[site]) staying_.insert(setter.written);
                }
            }
        }
        std::map<const syntax::SyntaxNode*, std::map<std::string_view, std::string>> lists;
        for (const auto& [site, value] : values) {
            if (!value) continue;
            lists[site.first][site.second] = *value;
            for (const Setter& setter : setters_[site])
                drop(setter.written->parent->as<syntax::DefParamSyntax>(), edits);
        }
        for (const auto& [written, list] : lists) set(written->as<syntax::HierarchyInstantiationSyntax>(), list, edits);
    }

private:
    /// An instantiation, and the name of a parameter.
    using Site = std::pair<const syntax::SyntaxNode*, std::string_view>;
    struct Setter {
        const syntax::DefParamAssignmentSyntax* written;
        bool is_beside;  ///< It is in the scope of the instance, where its expression means the same.
    };

    void add(const ast::DefParamSymbol& defparam) {
        const auto* written = &defparam.getSyntax()->as<syntax::DefParamAssignmentSyntax>();
        const ast::Symbol* target = defparam.getTarget();
        const auto* body =
            target != nullptr ? target->getParentScope()->asSymbol().as_if<ast::InstanceBodySymbol>() : nullptr;
        const ast::InstanceSymbol* instance = body != nullptr ? body->parentInstance : nullptr;
        if (instance == nullptr || instance->getSyntax() == nullptr) {
            staying_.insert(written);
            return;
        }
        setters_[{instance->getSyntax()->parent, target->name}].push_back(
            {written, instance->getParentScope() == defparam.getParentScope()});
    }

    std::optional<std::string> value_at(const Site& site, const std::vector<Setter>& setters) {
        const std::vector<const ast::InstanceSymbol*>& instances = instances_[site.first];
        if (instances.empty()) return std::nullopt;
        const auto is_only = [&](const Setter& one) { return one.is_beside && one.written == setters.front().written; };
        if (setters.size() == instances.size() && std::ranges::all_of(setters, is_only))
            return print_code(*setters.front().written->setter->expr);

        const auto value_in = [&](const ast::InstanceSymbol* instance) -> const slang::ConstantValue& {
            return instance->body.find(site.second)->as<ast::ParameterSymbol>().getValue();
        };
        const slang::ConstantValue& first = value_in(instances.front());
        const std::string usual = constant_code(first);
        std::map<std::string, std::string> by_test;
        std::string choices;
        for (const ast::InstanceSymbol* instance : instances) {
            const slang::ConstantValue& value = value_in(instance);
            const std::string code = constant_code(value);
            const auto [entry, is_new] = by_test.try_emplace(generate_test(*instance), code);
            if (entry->second != code) return std::nullopt;
            if (!is_new || code == usual) continue;
            // The arms of `?:` all take one type.
            if (!value.isInteger() || !first.isInteger() || value.integer().isSigned() != first.integer().isSigned() ||
                value.integer().getBitWidth() != first.integer().getBitWidth())
                return std::nullopt;
            choices += fmt::format("{} ? {} : ", entry->first, code);
        }
        return choices + usual;
    }

    void drop(const syntax::DefParamSyntax& statement, Edits& edits) const {
        if (edits[statement].instead) return;
        std::string rest;
        for (const syntax::DefParamAssignmentSyntax* assignment : statement.assignments) {
            if (staying_.contains(assignment)) rest += (rest.empty() ? "defparam" : ",") + print_code(*assignment);
        }
        edits[statement].instead = rest + ";";
    }

    void set(const syntax::HierarchyInstantiationSyntax& written, std::map<std::string_view, std::string> values,
             Edits& edits) {
        std::vector<std::string_view> order;
        for (const ast::ParameterSymbolBase* parameter : instances_[&written].front()->body.getParameters()) {
            if (!parameter->isLocalParam()) order.push_back(parameter->symbol.name);
        }
        for (std::size_t i = 0; written.parameters != nullptr && i < written.parameters->parameters.size(); ++i) {
            const syntax::ParamAssignmentSyntax& given = *written.parameters->parameters[i];
            const auto* named = given.as_if<syntax::NamedParamAssignmentSyntax>();
            if (named == nullptr) values.try_emplace(order.at(i), print_code(given));
            if (named != nullptr && named->expr != nullptr)
                values.try_emplace(named->name.valueText(), print_code(*named->expr));
        }
        std::vector<std::string> list;
        list.reserve(values.size());
        for (const auto& [name, value] : values) list.push_back(fmt::format(".{}({})", identifier(name), value));
        if (written.parameters != nullptr) edits[*written.parameters].instead = "";
        edits[written.type].after = fmt::format("#({})", fmt::join(list, ", "));
    }

    std::map<const syntax::SyntaxNode*, std::vector<const ast::InstanceSymbol*>> instances_;
    std::map<Site, std::vector<Setter>> setters_;
    std::set<const syntax::SyntaxNode*> staying_;
};

}  // namespace

void move_defparams(const Elaboration& design, Edits& edits) {
    DefparamMover(design).move(edits);
}

}  // namespace hilt
